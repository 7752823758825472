<% from "typ/blocks.typ" import drawing %>
#set page(width: auto, height: auto, margin: 0pt)
#set smartquote(enabled: false)
<% include "typ/drawing.typ" %>
#<< drawing(figure) >>
