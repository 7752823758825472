<% from "docx/elements.xml" import cell, paragraph, picture, row, tab, table with context %>

<% macro headline(title, aside) %>
<< paragraph("Title", runs(title, "Strong") ~ tab() ~ runs(aside | replace(" ", "\u00a0"), "Aside")) >>
<% endmacro %>

<% macro topic(title, points="") %>
<< paragraph("Heading2", runs(title, "Strong") ~ tab() ~ runs(points, "Points")) >>
<% endmacro %>

<% macro data(block, keep) %>
<% set widths = page_size.columns(block) %>
<% call table("Data", widths, headed=true) %>
<% for texts in [block.header] + block.rows %>
<% set stays = loop.first or not block.flows %>
<% call row(header=loop.first) %>
<% for text in texts %>
<% set style = "TableText" if block.columns[loop.index0].align == "l" else "TableCentred" %>
<< cell(widths[loop.index0], paragraph(style, runs(text), stays), "center") >>
<% endfor %>
<% endcall %>
<% endfor %>
<% endcall %>
<# A table has no space of its own below it, and two that touch become one. #>
<< paragraph("Gap", keep=keep) >>
<% endmacro %>

<% macro blocks(content, keep=false) %>
<% for block in content %>
<% if block.type == "paragraph" %>
<< paragraph("BodyText", runs(block.text), keep or (not loop.last and loop.nextitem.type != "paragraph")) >>
<% elif block.type == "quote" %>
<< paragraph("Quote", runs(block.text), keep) >>
<% elif block.type == "equation" %>
<% for line in block.lines %>
<# An unseen operand stands before a line's first sign, which LibreOffice needs. #>
<% set lead = block.lead if loop.first else nothing %>
<< paragraph("Equation" if loop.first else "EquationContinued", '<m:oMathPara><m:oMathParaPr><m:jc m:val="left"/></m:oMathParaPr><m:oMath>' ~ lead ~ line ~ "</m:oMath></m:oMathPara>", keep) >>
<% endfor %>
<% elif block.type == "table" %>
<< data(block, keep) >>
<% else %>
<< paragraph("Figure", picture(figure_file(block), block.width, block.height, escape(block.alt)), keep) >>
<% endif %>
<% endfor %>
<% endmacro %>

<% macro prompt(part, keep, points="") %>
<< paragraph("Part" if part.label else "Prompt", (part.label and runs(part.label) ~ tab()) ~ runs(part.prompt) ~ runs(points and "\u00a0" ~ points, "Points"), keep) >>
<% endmacro %>

<% macro options(part, keep) %>
<% for line in part.options | batch(1 if part.long else 4) %>
<% set content %><% for letter, text in line %><< tab() if not loop.first >><< runs(letter ~ ". ", "Strong") >><< runs(text) >><% endfor %><% endset %>
<< paragraph("Option", content, keep or not loop.last) >>
<% endfor %>
<% endmacro %>

<% macro answers(question) %>
<% for answer in question.answers %><< runs(answer.label and answer.label ~ "\u00a0", "Strong") >><< runs(answer.value ~ ("" if loop.last else "\u2003")) >><% endfor %>
<% endmacro %>

<% macro solution(question) %>
<% set keep = not question.tall %>
<< blocks(question.posed, keep) >>
<% for part in question.parts %>
<< prompt(part, keep or part.options) >>
<< options(part, keep) >>
<% endfor %>
<< paragraph("Divider") >>
<% for section in question.sections %>
<< paragraph("Step", runs(section.title and section.title ~ ". ", "Strong") ~ runs(section.lead), section.blocks) >>
<< blocks(section.blocks) >>
<% endfor %>
<< paragraph("Answers", runs(say("answers") ~ "\u2003", "Strong") ~ answers(question)) >>
<% endmacro %>
