<# Word's own elements. `content` is runs, and `text` is what runs() makes them from.
   With `keep`, an element stays on the page of the next one. #>
<% macro tab() %><w:r><w:tab/></w:r><% endmacro %>

<% macro paragraph(style, content="", keep=false, properties="") %>
<w:p><w:pPr><w:pStyle w:val="<< style >>"/><< "<w:keepNext/><w:keepLines/>" if keep >><< properties >></w:pPr><< content >></w:p>
<%- endmacro %>

<% macro table(style, widths, headed=false) %>
<w:tbl><w:tblPr><w:tblStyle w:val="<< style >>"/>
<% if headed %>
<w:tblW w:w="0" w:type="auto"/><w:jc w:val="center"/><w:tblLook w:val="0020" w:firstRow="1"/>
<% else %>
<w:tblW w:w="<< widths | sum >>" w:type="dxa"/><w:tblLayout w:type="fixed"/><w:tblLook w:val="0000"/>
<% endif %>
</w:tblPr><w:tblGrid><% for width in widths %><w:gridCol w:w="<< width >>"/><% endfor %></w:tblGrid>
<< caller() >></w:tbl>
<% endmacro %>

<% macro row(header=false) %>
<w:tr><w:trPr><w:cantSplit/><< "<w:tblHeader/>" if header >></w:trPr><< caller() >></w:tr>
<% endmacro %>

<% macro cell(width, paragraphs, align="bottom") %>
<w:tc><w:tcPr><w:tcW w:w="<< width >>" w:type="dxa"/><w:vAlign w:val="<< align >>"/></w:tcPr><< paragraphs >></w:tc>
<%- endmacro %>

<# The size is in centimetres. Pictures are numbered once the document is whole. #>
<% macro picture(id, width, height, alt) %>
<% set size = 'cx="%d" cy="%d"' % (width * 360000, height * 360000) %>
<% set names = 'id="0" name="Picture" descr="%s"' % alt %>
<% set drawingml = "http://schemas.openxmlformats.org/drawingml/2006" %>
<w:r><w:drawing><wp:inline xmlns:wp="<< drawingml >>/wordprocessingDrawing" xmlns:a="<< drawingml >>/main" xmlns:pic="<< drawingml >>/picture" distT="0" distB="0" distL="0" distR="0">
<wp:extent << size >>/><wp:docPr << names >>/>
<wp:cNvGraphicFramePr><a:graphicFrameLocks noChangeAspect="1"/></wp:cNvGraphicFramePr>
<a:graphic><a:graphicData uri="<< drawingml >>/picture"><pic:pic>
<pic:nvPicPr><pic:cNvPr << names >>/><pic:cNvPicPr/></pic:nvPicPr>
<pic:blipFill><a:blip r:embed="image<< id >>"/><a:stretch><a:fillRect/></a:stretch></pic:blipFill>
<pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext << size >>/></a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom></pic:spPr>
</pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing></w:r>
<%- endmacro %>

<% macro opening(tag) %>
<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<w:<< tag >> xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships">
<%- endmacro %>
