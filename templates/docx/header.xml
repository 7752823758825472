<# The top of each paper. A line of plain text, such as a school's name, becomes a paragraph. #>
<% if logo %>
<< paragraph("Logo", picture("logo", 1.3 * logo_aspect, 1.3, title)) >>
<% endif %>
<< headline(title, paper.label ~ " · " ~ paper.points) >>
<% set widths = [700, page_size.measure - 6200, 1400, 1900, 700, 1500] %>
<% call table("Layout", widths) %>
<% call row() %>
<% for label, known in (("name", paper.name), ("student_number", paper.student_number), ("date", "")) %>
<< cell(widths[2 * loop.index0], paragraph("Field" if loop.first else "FieldLabel", runs(say(label)))) >>
<< cell(widths[2 * loop.index0 + 1], paragraph("Blank", runs(known))) >>
<% endfor %>
<% endcall %>
<% endcall %>
<< paragraph("Gap") >>
