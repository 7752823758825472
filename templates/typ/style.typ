#set document(title: << string(plain_title) >>)
#set page(paper: "<< "us-letter" if page == "letter" else "a4" >>", margin: (x: 2.1cm, top: 1.9cm, bottom: 2.2cm))
<% include "typ/drawing.typ" %>
#set par(leading: << "0.8em" if lang == "ko" else "0.62em" >>, spacing: << "0.95em" if lang == "ko" else "0.85em" >>, linebreaks: "simple")
#set smartquote(enabled: false)
#set table(stroke: none, inset: 0pt)
#set table.hline(stroke: 0.8pt)
#show math.equation.where(block: true): set align(left)

#let grey = luma(90)
#let rule = 0.5pt + luma(70)
#let blank(width) = box(width: width, stroke: (bottom: rule), outset: (bottom: 2pt))
// Joined to its filler, so that on a line of its own it still stands at the right.
#let answer-line = box() + h(1fr) + sym.wj + blank(3.4cm)
#let footer(left-part, number) = text(8.5pt, grey)[#left-part #h(1fr) #number]
#let headline(title, aside) = block(stroke: (bottom: 1pt), inset: (bottom: 7pt), below: 1em, grid(
  columns: (1fr, auto), column-gutter: 1.5em, align: (left + bottom, right + bottom),
  text(16pt, strong(title)), aside,
))
#let topic(title, points) = block(sticky: true, above: 1.7em, below: 0.9em)[
  #text(11.5pt, strong(title)) #h(1fr) #text(9.5pt, grey, points)
]
#let asked(label, body) = par(hanging-indent: 2em, spacing: 1.35em)[#box(width: 2em, label)#body]
#let passage(body) = block(inset: (x: 1.2em, y: 0.5em), stroke: (left: 1.5pt + luma(170)), body)
#let options(columns, ..items) = block(inset: (left: 2em), grid(columns: (1fr,) * columns, row-gutter: 0.8em, ..items))
#let answers(body) = block(width: 100%, fill: luma(240), inset: 7pt, breakable: true, body)
