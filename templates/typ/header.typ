<% if logo %>
#image("/<< logo.name >>", height: 1.3cm)
<% endif %>
#headline[<< title >>][<< paper.label >> · << paper.points >>]
#v(0.9em)
#grid(
  columns: (auto, 5fr, auto, 3fr, auto, 2.4fr), column-gutter: 0.6em, align: bottom,
<% for label, known in (("name", paper.name), ("student_number", paper.student_number), ("date", "")) %>
  [<< say(label) >>], box(width: 100%, stroke: (bottom: rule), outset: (bottom: 3pt))[<< known >>],
<% endfor %>
)
#v(0.6em)
