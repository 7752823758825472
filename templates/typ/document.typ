<# With `more`, another batch follows, and this one ends on the page where that would begin. #>
<% include "typ/style.typ" %>
<% macro footer(label) %>
#set page(footer: footer[<< label >> · << say("code", code=code) >>][<< say("page") >> #context counter(page).display()])
<% endmacro %>
<% if document == "key" %>
<< footer(say("key")) ->>
#headline[<< title >>][<< say("key") >>]
#set text(9.5pt)
<% for paper, sheet in sheets %>
<< sheet.text ->>
<% endfor %>
<< "#pagebreak()" if more >>
<% else %>
<# Each paper counts its own pages, and ends so that the next starts on a new sheet. #>
<% for paper, sheet in sheets %>
#[
<< footer(paper.heading) ->>
#counter(page).update(1)
<< sheet.text >>
<< '#pagebreak(to: "odd")' if more or not loop.last >>
]
<% endfor %>
<% endif %>
