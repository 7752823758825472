<% from "typ/blocks.typ" import blocks, heading, options, solution with context %>
<% include "typ/header.typ" %>

<% for line in instructions %>
#block(above: 1.2em)[<< line >>]
<% endfor %>
<% for example in examples %>
#topic[<< say("example") >>: << example.title >>][]
<< solution(example) ->>
<% endfor %>
<% for question in paper.questions %>
#block(width: 100%, above: 1.7em, breakable: << question.tall | lower >>)[
<< heading(question) ->>
#topic[<< escape(question.number ~ ". ") >><< question.title >>][<< question.points >>]
<< blocks(question.statement) ->>
<% for part in question.parts %>
<% set prompt = part.prompt ~ ("~#text(9pt, grey)[" ~ part.points ~ "]" if part.points else "") %>
<% if part.options or part.long %>
#block(sticky: true, above: 1.2em, <% if part.label %>asked[<< part.label >>]<% endif %>[<< prompt >>])
<< options(part) ->>
<% if not part.options %>
#block(above: 1.8em, blank(100%))
#block(above: 2.2em, blank(100%))
<% endif %>
<% else %>
#<< "asked[%s]" % part.label if part.label else "par(spacing: 1.35em)" >>[<< prompt >> #answer-line]
<% endif %>
<% endfor %>
#v(<< question.room >>cm)
]
#v(1fr)
<% endfor %>
