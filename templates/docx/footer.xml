<% from "docx/elements.xml" import opening, paragraph, tab with context %>
<< opening("ftr") >>
<% set number %>
<w:r><w:fldChar w:fldCharType="begin"/></w:r><w:r><w:instrText>PAGE</w:instrText></w:r><w:r><w:fldChar w:fldCharType="separate"/></w:r><< runs("1") >><w:r><w:fldChar w:fldCharType="end"/></w:r>
<% endset %>
<< paragraph("Footer", runs(label ~ " · " ~ say("code", code=code)) ~ tab() ~ runs(say("page") ~ " ") ~ number) >>
</w:ftr>
