<% from "docx/elements.xml" import cell, paragraph, picture, row, tab, table with context %>
<% from "docx/blocks.xml" import blocks, headline, options, prompt, solution, topic with context %>
<% macro ask(part, keep) %>
<% if part.options %>
<< prompt(part, true, part.points) >>
<< options(part, keep) >>
<% elif part.long %>
<< prompt(part, true, part.points) >>
<< paragraph("AnswerLine", tab(), true) >>
<< paragraph("AnswerLine", tab(), keep) >>
<% else %>
<% set widths = [page_size.measure - 2150, 220, 1930] %>
<% call table("Layout", widths) %>
<% call row() %>
<< cell(widths[0], prompt(part, keep, part.points)) >>
<< cell(widths[1], paragraph("Field", keep=keep)) >>
<< cell(widths[2], paragraph("Blank", keep=keep)) >>
<% endcall %>
<% endcall %>
<% endif %>
<% endmacro %>
<% set header %><% include "docx/header.xml" %><% endset %>
<% for line in header.splitlines() | map("trim") | select %>
<< line if line.startswith("<") else paragraph("BodyText", runs(escape(unescape(line)))) >>
<% endfor %>
<% for line in instructions %>
<< paragraph("Instructions", runs(line)) >>
<% endfor %>
<% for example in examples %>
<< topic(say("example") ~ ": " ~ example.title) >>
<< solution(example) >>
<% endfor %>
<% for question in paper.questions %>
<% if question.number in headings %>
<% set section, lines = headings[question.number] %>
<< paragraph("Heading1", runs(section)) if section >>
<% for line in lines %>
<< paragraph("Instructions", runs(line), true) >>
<% endfor %>
<% endif %>
<% set keep = not question.tall %>
<< topic(question.number ~ ". " ~ question.title, question.points) >>
<< blocks(question.statement, keep) >>
<% for part in question.parts %>
<< ask(part, keep) >>
<% endfor %>
<< paragraph("Room", properties='<w:spacing w:line="%d" w:lineRule="exact"/>' % (567 * question.room)) >>
<% endfor %>
