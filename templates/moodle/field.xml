<% macro field(tag, text) %>
<< "<" ~ tag >> format="html"><text><< cdata(text) >></text>
<% for file, data in attached(text, figures).items() %>
<file name="<< file >>" path="/" encoding="base64"><< data >></file>
<% endfor %>
<< "</" ~ tag >>>
<% endmacro %>
