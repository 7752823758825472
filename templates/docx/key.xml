<% from "docx/elements.xml" import cell, paragraph, row, table with context %>
<% from "docx/blocks.xml" import answers, topic with context %>
<% set widths = [400, page_size.measure - 1500, 1100] %>
<< topic(paper.heading, paper.points) >>
<% call table("Layout", widths) %>
<% for question in paper.questions %>
<% set keep = loop.length <= 15 and not loop.last %>
<% call row() %>
<< cell(widths[0], paragraph("KeyText", runs(question.number | string, "Strong"), keep), "top") >>
<< cell(widths[1], paragraph("KeyText", answers(question), keep), "top") >>
<< cell(widths[2], paragraph("KeyPoints", runs(question.points), keep), "top") >>
<% endcall %>
<% endfor %>
<% endcall %>
