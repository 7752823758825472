<% from "lms/blocks.html" import introduction with context %>
<% from "moodle/field.xml" import field with context %>
<% if instructions or examples %>
<question type="description">
<name><text><< name(say_plain("lms.instructions")) >></text></name>
<< field("questiontext", introduction()) ->>
</question>
<% endif %>
