<?xml version="1.0" encoding="UTF-8"?>
{# QTI 1.2 as Canvas reads it. Each pool is a section, from which one item is selected. #}
{% component material(html) %}<material><mattext texttype="text/html">{{ html | escape_xml }}</mattext></material>{% endcomponent %}
{% component field(label, entry) %}<qtimetadatafield><fieldlabel>{{ label }}</fieldlabel><fieldentry>{{ entry }}</fieldentry></qtimetadatafield>{% endcomponent %}
{% set types = {"numerical": "numerical_question", "choice": "multiple_choice_question", "essay": "essay_question"} %}
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
  <assessment ident="{{ id }}" title="{{ (title or "Problem set") | escape_xml }}">
    <section ident="root_section">
{% for entry in entries %}
{% set group = id ~ "_" ~ loop.index %}
{% if entry.prose %}
      <item ident="{{ group }}" title="Text">
        <itemmetadata><qtimetadata>{{ <field label="question_type" entry="text_only_question"/> }}{{ <field label="points_possible" entry="0"/> }}</qtimetadata></itemmetadata>
        <presentation>{{ <material html={entry.prose.html}/> }}</presentation>
      </item>
{% else %}
{% set name = "Problem " ~ entry.number ~ ((" (minimum)" if entry.goal == "minimize" else " (maximum)") if entry.goal else "") %}
      <section ident="{{ group }}" title="{{ name }}">
        <selection_ordering><selection>
          <selection_number>1</selection_number>
          <selection_extension><points_per_item>{{ entry.marks }}</points_per_item></selection_extension>
        </selection></selection_ordering>
{% for q in entry.questions %}
        <item ident="{{ group }}_{{ loop.index }}" title="{{ name }}, variant {{ loop.index }}">
          <itemmetadata><qtimetadata>{{ <field label="question_type" entry={types[q.kind]}/> }}{{ <field label="points_possible" entry={entry.marks}/> }}</qtimetadata></itemmetadata>
          <presentation>
            {{ <material html={q.text.html}/> }}
{% if q.kind == "choice" %}
            <response_lid ident="response1" rcardinality="Single"><render_choice>
{% for option in q.options %}
              <response_label ident="{{ loop.index }}">{{ <material html={option.html}/> }}</response_label>
{% endfor %}
            </render_choice></response_lid>
{% else %}
            <response_str ident="response1" rcardinality="Single">
              <render_fib{% if q.kind == "numerical" %} fibtype="Decimal"{% endif %}><response_label ident="answer1"/></render_fib>
            </response_str>
{% endif %}
          </presentation>
          <resprocessing>
            <outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>
            <respcondition continue="Yes">
              <conditionvar><other/></conditionvar>
              <displayfeedback feedbacktype="Response" linkrefid="general_fb"/>
            </respcondition>
{% if q.kind != "essay" %}
            <respcondition continue="No">
              <conditionvar>
{% if q.kind == "numerical" %}
                <or>
                  <varequal respident="response1">{{ q.value }}</varequal>
                  <and><vargte respident="response1">{{ q.low }}</vargte><varlte respident="response1">{{ q.high }}</varlte></and>
                </or>
{% endif %}
{% for option in q.options %}
{% if option.right %}
                <varequal respident="response1">{{ loop.index }}</varequal>
{% endif %}
{% endfor %}
              </conditionvar>
              <setvar action="Set" varname="SCORE">100</setvar>
            </respcondition>
{% endif %}
          </resprocessing>
          <itemfeedback ident="general_fb"><flow_mat>{{ <material html={q.feedback.html}/> }}</flow_mat></itemfeedback>
        </item>
{% endfor %}
      </section>
{% endif %}
{% endfor %}
    </section>
  </assessment>
</questestinterop>
