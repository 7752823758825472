<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<# Lengths are in twips, type sizes in half points, and rules in eighths of a point.
   Word refuses properties that are out of the order of its schema. #>
<% set built_in = ("Body Text", "Title", "heading 1", "heading 2", "footer", "Quote", "Strong") %>
<% macro named(kind, name) %>
<w:style w:type="<< kind >>" w:customStyle="<< (name not in built_in) | int >>" w:styleId="<< name | title | replace(" ", "") >>"><w:name w:val="<< name >>"/>
<%- endmacro %>
<% macro paragraph(name, base="Normal", type="") %>
<< named("paragraph", name) >><w:basedOn w:val="<< base >>"/><w:qFormat/>
<w:pPr><< caller() >></w:pPr><w:rPr><< type >></w:rPr></w:style>
<% endmacro %>
<% macro character(name, type) %>
<< named("character", name) >><w:qFormat/><w:rPr><< type >></w:rPr></w:style>
<% endmacro %>
<% macro rule(side, size=4, gap=0, colour="464646") %><w:<< side >> w:val="single" w:sz="<< size >>" w:space="<< gap >>" w:color="<< colour >>"/><% endmacro %>
<% macro space(before, after=0) %><w:spacing w:before="<< before >>" w:after="<< after >>"/><% endmacro %>
<% macro size(points) %><w:sz w:val="<< (2 * points) | int >>"/><% endmacro %>
<% macro padding(across, down) %>
<w:tblCellMar><% for side in ("top", "left", "bottom", "right") %><w:<< side >> w:w="<< loop.cycle(down, across) >>" w:type="dxa"/><% endfor %></w:tblCellMar>
<% endmacro %>
<% set bold, grey = "<w:b/>", '<w:color w:val="5A5A5A"/>' %>
<% set right_tab %><w:tabs><w:tab w:val="right" w:pos="<< page_size.measure >>"/></w:tabs><% endset %>
<% set hang = 420 %>
<w:styles xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
<w:docDefaults>
<w:rPrDefault><w:rPr>
<w:rFonts w:ascii="Cambria" w:hAnsi="Cambria" w:eastAsia="Malgun Gothic" w:cs="Times New Roman"/>
<< size(10 if lang == "ko" else 10.5) >><w:lang w:val="en-GB" w:eastAsia="ko-KR"/>
</w:rPr></w:rPrDefault>
<# No gap is put between a number or a Latin word and the Korean particle after it. #>
<w:pPrDefault><w:pPr><w:widowControl/><w:autoSpaceDE w:val="0"/><w:autoSpaceDN w:val="0"/></w:pPr></w:pPrDefault>
</w:docDefaults>
<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/></w:style>
<w:style w:type="table" w:default="1" w:styleId="TableNormal"><w:name w:val="Normal Table"/><w:tblPr><< padding(108, 0) >></w:tblPr></w:style>

<< character("Strong", bold) >>
<< character("Points", grey ~ size(9)) >>
<< character("Aside", size(10.5)) >>

<% call paragraph("Body Text") %><w:spacing w:before="80" w:after="80" w:line="259" w:lineRule="auto"/><% endcall %>
<% call paragraph("Title", type=size(16)) %><w:keepNext/><w:pBdr><< rule("bottom", 8, 5, "000000") >></w:pBdr><< right_tab >><< space(0, 160) >><% endcall %>
<% call paragraph("heading 1", type=bold ~ size(13)) %><w:keepNext/><w:pBdr><< rule("bottom", gap=3) >></w:pBdr><< space(360, 100) >><w:outlineLvl w:val="0"/><% endcall %>
<% call paragraph("heading 2", type=size(11.5)) %><w:keepNext/><< right_tab >><< space(300, 80) >><w:outlineLvl w:val="1"/><% endcall %>
<% call paragraph("footer", type=grey ~ size(8.5)) %><< right_tab >><% endcall %>
<% call paragraph("Logo") %><< space(0, 120) >><% endcall %>
<% call paragraph("Instructions", "BodyText") %><< space(160, 80) >><% endcall %>
<% call paragraph("Quote", "BodyText") %><w:pBdr><< rule("left", 12, 10, "AAAAAA") >></w:pBdr><< space(120, 120) >><w:ind w:left="240" w:right="240"/><% endcall %>
<% call paragraph("Equation") %><< space(160, 80) >><w:ind w:left="210"/><% endcall %>
<% call paragraph("Equation Continued", "Equation") %><< space(80, 80) >><w:ind w:left="840"/><% endcall %>
<% call paragraph("Figure") %><< space(120, 120) >><w:jc w:val="center"/><% endcall %>
<% call paragraph("Table Text") %><% endcall %>
<% call paragraph("Table Centred", "TableText") %><w:jc w:val="center"/><% endcall %>
<% call paragraph("Gap", type=size(1)) %><w:spacing w:line="80" w:lineRule="exact"/><% endcall %>

<% call paragraph("Field") %><< space(160) >><% endcall %>
<% call paragraph("Field Label", "Field") %><w:ind w:right="100"/><w:jc w:val="right"/><% endcall %>
<% call paragraph("Blank", "Field") %><w:pBdr><< rule("bottom") >></w:pBdr><% endcall %>
<% call paragraph("Prompt") %><< space(160) >><% endcall %>
<% call paragraph("Part", "Prompt") %><w:ind w:left="<< hang >>" w:hanging="<< hang >>"/><% endcall %>
<% call paragraph("Option") %>
<w:tabs><% for column in (1, 2, 3) %><w:tab w:val="left" w:pos="<< hang + column * (page_size.measure - hang) // 4 >>"/><% endfor %></w:tabs>
<< space(80) >><w:ind w:left="<< hang >>"/>
<% endcall %>
<% call paragraph("Answer Line") %><w:tabs><w:tab w:val="right" w:leader="underscore" w:pos="<< page_size.measure >>"/></w:tabs><< space(240) >><% endcall %>
<% call paragraph("Room") %><% endcall %>

<% call paragraph("Divider", "Gap") %><w:pBdr><< rule("bottom", 2, colour="AAAAAA") >></w:pBdr><< space(40, 80) >><% endcall %>
<% call paragraph("Step", "BodyText") %><< space(140, 80) >><% endcall %>
<% call paragraph("Answers", "BodyText") %>
<w:pBdr><% for side in ("top", "left", "bottom", "right") %><< rule(side, gap=4, colour="F0F0F0") >><% endfor %></w:pBdr>
<w:shd w:val="clear" w:color="auto" w:fill="F0F0F0"/><< space(160, 140) >><w:ind w:left="90" w:right="90"/>
<% endcall %>
<% call paragraph("Warning", "BodyText", size(9.5)) %><% endcall %>
<% call paragraph("Key Text", type=size(9.5)) %><< space(50) >><% endcall %>
<% call paragraph("Key Points", "KeyText", grey) %><w:jc w:val="right"/><% endcall %>

<< named("table", "Layout") >><w:basedOn w:val="TableNormal"/><w:tblPr><< padding(0, 0) >></w:tblPr></w:style>
<< named("table", "Data") >><w:basedOn w:val="TableNormal"/>
<w:tblPr><w:jc w:val="center"/><w:tblBorders><< rule("top", 6, colour="000000") >><< rule("bottom", 6, colour="000000") >></w:tblBorders><< padding(100, 30) >></w:tblPr>
<w:tblStylePr w:type="firstRow"><w:tcPr><w:tcBorders><< rule("bottom") >></w:tcBorders></w:tcPr></w:tblStylePr>
</w:style>
</w:styles>
