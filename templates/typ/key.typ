#block(breakable: << (paper.questions | length > 15) | lower >>, above: 1.6em)[
#topic[<< paper.heading >>][<< paper.points >>]
#grid(columns: (1.8em, 1fr, auto), row-gutter: 0.7em, column-gutter: (0em, 1em),
<% for question in paper.questions %>
  [*<< question.number >>*], [<% for answer in question.answers %><% if answer.label %>*<< answer.label >>*~<% endif %><< answer.value >> #h(0.7em) <% endfor %>], text(grey)[<< question.points >>],
<% endfor %>
)]
