<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<% set types = "http://schemas.openxmlformats.org/officeDocument/2006/relationships" %>
<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
<% for part in ("styles", "settings", "fontTable") %>
<Relationship Id="<< part >>" Type="<< types >>/<< part >>" Target="<< part >>.xml"/>
<% endfor %>
<% for id in footers %>
<Relationship Id="<< id >>" Type="<< types >>/footer" Target="<< id >>.xml"/>
<% endfor %>
<% for id in pictures %>
<Relationship Id="image<< id >>" Type="<< types >>/image" Target="media/<< id >>.png"/>
<% endfor %>
</Relationships>
