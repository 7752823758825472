<% from "typ/blocks.typ" import solution with context %>
#headline[<< title >>][<< say("solutions") >> · << paper.label >>]
<% for question in paper.questions %>
#topic[<< escape(question.number ~ ". ") >><< question.title >>][<< question.points >>]
<< solution(question) ->>
<% for warning in question.warnings %>
#text(9.5pt)[*<< say("watch_out") >>* << warning >>]

<% endfor %>
<% endfor %>
