<% from "docx/elements.xml" import paragraph with context %>
<% from "docx/blocks.xml" import headline, solution, topic with context %>
<< headline(title, say("solutions") ~ " · " ~ paper.label) >>
<% for question in paper.questions %>
<< topic(question.number ~ ". " ~ question.title, question.points) >>
<< solution(question) >>
<% for warning in question.warnings %>
<< paragraph("Warning", runs(say("watch_out") ~ " ", "Strong") ~ runs(warning)) >>
<% endfor %>
<% endfor %>
