<% from "docx/elements.xml" import opening, paragraph with context %>
<% from "docx/blocks.xml" import headline with context %>
<# Ends a paper. Each has its own footer, counts its own pages, and starts on a new sheet. #>
<% macro end_of_section(number, last) %>
<% set section %>
<w:sectPr><w:footerReference w:type="default" r:id="footer<< number >>"/><w:type w:val="oddPage"/>
<w:pgSz w:w="<< page_size.width >>" w:h="<< page_size.height >>"/>
<w:pgMar w:top="1077" w:right="<< page_size.margin >>" w:bottom="1247" w:left="<< page_size.margin >>" w:header="567" w:footer="680" w:gutter="0"/>
<w:pgNumType w:start="1"/></w:sectPr>
<% endset %>
<< paragraph("Gap") ~ section if last else paragraph("Gap", properties=section) >>
<% endmacro %>
<< opening("document") >>
<w:body>
<< headline(title, say("key")) if document == "key" >>
<% for paper, sheet in sheets %>
<< sheet.text ->>
<< end_of_section(loop.index, loop.last) if document != "key" >>
<% endfor %>
<< end_of_section(1, true) if document == "key" >>
</w:body>
</w:document>
