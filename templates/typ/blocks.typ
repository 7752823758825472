<% macro drawing(figure) %>
drawing(<< figure.width >>, << figure.height >>,
  (<% for path in figure.paths %>("<< path.line >>", << path.shaded | lower >>, (<% for point in path.points %><< "(%.2f, %.2f)," % point >><% endfor %>)),<% endfor %>),
  (<% for dot in figure.dots %>(<< "(%.2f, %.2f)" % dot.at >>, << dot.hollow | lower >>),<% endfor %>),
  (<% for point, text, side in figure.labels %>(<< "(%.2f, %.2f)" % point >>, << side | join(", ") >>, [<< text >>]),<% endfor %>))
<%- endmacro %>

<% macro blocks(content) %>
<% for block in content %>
<% if block.type == "paragraph" and not loop.last and loop.nextitem.type in ("table", "quote", "figure") %>
#block(sticky: true)[<< block.text >>]
<% elif block.type == "paragraph" %>
<< block.text >>
<% elif block.type == "quote" %>
#passage[<< block.text >>]
<% elif block.type == "equation" %>
$ quad << block.lead >> <% if block.lines | length > 1 %>&<% endif %><< block.lines | join(" \\ & ") >> $
<% elif block.type == "table" %>
<# Given sizes spare Typst measuring and padding each cell, which would take a third of its time. #>
<% set wraps = block.columns | selectattr("share") | first is defined %>
<% set heights %><% for row in [block.header] + block.rows %><< "auto" if wraps or "frac(" in row | join else "1.45em" >>,<% endfor %><% endset %>
#align(center, block(breakable: << block.flows | lower >>, above: 1em, below: 1.1em, table(
  columns: (<% for column in block.columns %><< "%.0f%%" % (100 * column.share) if column.share else "%.1fem" % (column.width / 2) >>,<% endfor %>),
  rows: (<< heights >>),
<% if "auto" in heights %>
  inset: (x: << 4 if wraps else 0 >>pt, y: 3.6pt),
<% endif %>
  align: (<% for column in block.columns %><< "left" if column.align == "l" else "center" >> + horizon,<% endfor %>),
  table.hline(), table.header(<% for cell in block.header %>[<< cell >>],<% endfor %> table.hline(stroke: 0.4pt)),
<% for row in block.rows %>
  [<< row | join("], [") >>],
<% endfor %>
  table.hline(),
)))
<% else %>
#align(center, << drawing(block) >>)
<% endif %>

<% endfor %>
<% endmacro %>

<% macro options(part) %>
<% if part.options %>
#options(<< 1 if part.long else 4 >><% for letter, text in part.options %>, [*<< letter >>.* << text >>]<% endfor %>)
<% endif %>
<% endmacro %>

<% macro solution(question) %>
#block(breakable: << question.tall | lower >>)[
<< blocks(question.posed) ->>
<% for part in question.parts %>
<< part.label >> << part.prompt >><< " \\" if not part.options and not loop.last >>
<< options(part) ->>
<% endfor %>
]
#line(length: 100%, stroke: 0.3pt + luma(170))
<% for section in question.sections %>
#block(sticky: << (section.blocks | length > 0 or loop.last) | lower >>, above: 1.1em)[<% if section.title %>*<< section.title >>.* <% endif %><< section.lead >>]

<% if loop.last and section.blocks and section.blocks[-1].type in ("paragraph", "equation") %>
<# So that the answers never stand alone at the top of a page. #>
<< blocks(section.blocks[:-1]) ->>
#block(sticky: true, width: 100%)[<< blocks(section.blocks[-1:]) | trim >>]

<% else %>
<< blocks(section.blocks) ->>
<% endif %>
<% endfor %>
#answers[*<< say("answers") >>*<% for answer in question.answers %> #h(0.8em) <% if answer.label %>*<< answer.label >>*~<% endif %><< answer.value >><% endfor %>]

<% endmacro %>

<% macro heading(question) %>
<% if question.number in headings %>
<% set title, lines = headings[question.number] %>
#block(sticky: true, above: 2em, width: 100%, stroke: (bottom: rule), inset: (bottom: 6pt))[
#text(13pt, strong[<< title >>])
<% for line in lines %>

<< line >>
<% endfor %>
]
<% endif %>
<% endmacro %>
