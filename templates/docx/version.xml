<# Wraps a worksheet, `body`, whose header does not print the paper's version. #>
<% from "docx/elements.xml" import paragraph with context %>
<< paragraph("Field", runs(paper.version_label)) >>
<< body ->>
