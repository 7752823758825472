<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<% set word = "application/vnd.openxmlformats-officedocument.wordprocessingml" %>
<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="xml" ContentType="application/xml"/>
<Default Extension="png" ContentType="image/png"/>
<Override PartName="/docProps/core.xml" ContentType="application/vnd.openxmlformats-package.core-properties+xml"/>
<Override PartName="/word/document.xml" ContentType="<< word >>.document.main+xml"/>
<% for part in ("styles", "settings", "fontTable") %>
<Override PartName="/word/<< part >>.xml" ContentType="<< word >>.<< part >>+xml"/>
<% endfor %>
<% for id in footers %>
<Override PartName="/word/<< id >>.xml" ContentType="<< word >>.footer+xml"/>
<% endfor %>
</Types>
