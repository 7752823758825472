<?xml version="1.0" encoding="UTF-8"?>
<% from "lms/blocks.html" import introduction with context %>
<quiz identifier="<< id >>" xmlns="http://canvas.instructure.com/xsd/cccv1p0">
<title><< title | e >></title>
<description><< introduction() | e >></description>
<quiz_type>assignment</quiz_type>
<points_possible><< number(points) >></points_possible>
<shuffle_answers>false</shuffle_answers>
<scoring_policy>keep_highest</scoring_policy>
<allowed_attempts>1</allowed_attempts>
<show_correct_answers>true</show_correct_answers>
<available>false</available>
</quiz>
