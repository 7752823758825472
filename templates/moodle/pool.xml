<% from "lms/blocks.html" import label, solution, statement with context %>
<% from "moodle/field.xml" import field with context %>
<% macro posed(pool, variant, is_essay) %>
<< statement(pool, variant.view) ->>
<% for rule in variant.parts | map(attribute="rule") | select | unique if not is_essay %>
<p><< rule >></p>
<% endfor %>
<% for part in variant.parts %>
<% if is_essay %>
<p><< label(part.label) >><< part.prompt >></p>
<% elif part.entry.mode == "choice" %>
<p><< label(part.label) >><< part.prompt >></p>
<div><< gap(variant, part) >></div>
<% else %>
<p><< label(part.label) >><< part.prompt >> << part.scaling >> << gap(variant, part) >></p>
<% endif %>
<% endfor %>
<% endmacro %>
<% set heading, points = pool.number ~ ". " ~ pool.title, number(pool.points) %>
<question type="category"><category><text><< category(title, heading ~ " (" ~ say_plain("points", n=pool.points) ~ ")") >></text></category></question>
<% for variant in pool.variants %>
<% set is_essay = "essay" in variant.parts | map(attribute="entry.mode") %>
<question type="<< "essay" if is_essay else "cloze" >>">
<name><text><< name(heading ~ " · " ~ say_plain("paper", id=variant.paper)) >></text></name>
<< field("questiontext", posed(pool, variant, is_essay)) ->>
<< field("generalfeedback", solution(variant.view)) ->>
<defaultgrade><< points >></defaultgrade>
<% if is_essay %>
<responseformat>editor</responseformat>
<responsefieldlines>10</responsefieldlines>
<% endif %>
</question>
<% endfor %>
