<% from "lms/blocks.html" import label, solution, statement with context %>
<% set types = {
  "number": "numerical_question",
  "word": "short_answer_question",
  "choice": "multiple_choice_question",
  "essay": "essay_question",
} %>
<% macro material(text) %><material><mattext texttype="text/html"><< text | e >></mattext></material><% endmacro %>
<% macro field(name, value) %><qtimetadatafield><fieldlabel><< name >></fieldlabel><fieldentry><< value >></fieldentry></qtimetadatafield><% endmacro %>
<% macro right() %><respcondition continue="No"><conditionvar><< caller() >></conditionvar><setvar action="Set" varname="SCORE">100</setvar></respcondition>
<% endmacro %>
<# A part may lean on the wording of those before it, so it shows them. #>
<% macro posed(pool, variant, at) %>
<% set part = variant.parts[at] %>
<div>
<< statement(pool, variant.view) ->>
<% if at %>
<p style="color: #595959"><small><< say("lms.earlier") >><% for earlier in variant.parts[:at] %><br><< label(earlier.label) >><< earlier.prompt >><% endfor %></small></p>
<% endif %>
<p><strong><< label(part.label) >><< part.prompt >></strong></p>
<% if part.rule or part.scaling %>
<p><< part.rule >> << part.scaling >></p>
<% endif %>
</div>
<% endmacro %>
<% macro item(ident, name, points, entry, text, feedback) %>
<item ident="<< ident >>" title="<< name | e >>">
<itemmetadata><qtimetadata><< field("question_type", types[entry.mode]) >><< field("points_possible", points) >></qtimetadata></itemmetadata>
<presentation>
<< material(text) >>
<% if entry.mode == "choice" %>
<response_lid ident="response1" rcardinality="Single"><render_choice>
<% for option in entry.responses %>
<# Canvas drops the entities of an option that is bare text. #>
<response_label ident="<< ident >>_<< loop.index >>"><< material('<span class="option">' ~ option.value ~ "</span>") >></response_label>
<% endfor %>
</render_choice></response_lid>
<% else %>
<response_str ident="response1" rcardinality="Single"><render_fib<< ' fibtype="Decimal"' if entry.mode == "number" >>><response_label ident="answer1" rshuffle="No"/></render_fib></response_str>
<% endif %>
</presentation>
<resprocessing>
<outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>
<respcondition continue="Yes"><conditionvar><other/></conditionvar><displayfeedback feedbacktype="Response" linkrefid="general_fb"/></respcondition>
<% set rights = entry.responses | selectattr("is_right") | map(attribute="value") %>
<% if entry.mode == "number" %>
<% for centre, margin in rights %>
<% call right() %><or><varequal respident="response1"><< "{:f}".format(centre) >></varequal><and><vargte respident="response1"><< "{:f}".format(centre - margin) >></vargte><varlte respident="response1"><< "{:f}".format(centre + margin) >></varlte></and></or><% endcall %>
<% endfor %>
<% elif entry.mode == "word" %>
<% call right() %><% for word in rights %><varequal respident="response1"><< word | e >></varequal><% endfor %><% endcall %>
<% elif entry.mode == "choice" %>
<% call right() %><% for option in entry.responses %><% if option.is_right %><varequal respident="response1"><< ident >>_<< loop.index >></varequal><% endif %><% endfor %><% endcall %>
<% else %>
<respcondition continue="No"><conditionvar><other/></conditionvar></respcondition>
<% endif %>
</resprocessing>
<itemfeedback ident="general_fb"><flow_mat><< feedback >></flow_mat></itemfeedback>
</item>
<% endmacro %>
<% set parts = pool.variants[0].parts %>
<% set points = number(pool.points / parts | length) %>
<% set solutions = [] %>
<% for variant in pool.variants %><% set _ = solutions.append(material(solution(variant.view))) %><% endfor %>
<% for part in parts %>
<% set at = loop.index0 %>
<% set group = id ~ "_" ~ pool.number ~ "_" ~ loop.index %>
<% set name = pool.number ~ part.label ~ ". " ~ pool.title %>
<section ident="<< group >>" title="<< name | e >>">
<selection_ordering><selection><selection_number>1</selection_number><selection_extension><points_per_item><< points >></points_per_item></selection_extension></selection></selection_ordering>
<% for variant in pool.variants %>
<< item(group ~ "_" ~ loop.index, name, points, variant.parts[at].entry, posed(pool, variant, at), solutions[loop.index0]) ->>
<% endfor %>
</section>
<% endfor %>
