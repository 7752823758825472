<?xml version="1.0" encoding="UTF-8"?>
<quiz>
<question type="category"><category><text><< category(title) >></text></category></question>
<% for sheet in sheets %>
<< sheet.text ->>
<% endfor %>
</quiz>
