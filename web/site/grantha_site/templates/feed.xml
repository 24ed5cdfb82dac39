<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<id>{{ origin }}/feed.xml</id>
<title>Sangeetha Grantha: changes to the canon</title>
<author><name>Sangeetha Grantha</name></author>
<link rel="self" href="{{ origin }}/feed.xml"/>
<updated>{{ (entries|map(attribute="0.at")|max).isoformat() if entries else "1970-01-01T00:00:00Z" }}</updated>
{% for entry, krithi in entries %}
{% set own = origin ~ "/songs/" ~ entry.event.krithi_id %}
<entry>
  <id>{{ own }}/revisions/{{ entry.event.revision }}</id>
  <title>{{ krithi.composition|heading|printable if krithi else "A krithi is " ~ entry.kind }}</title>
  <link href="{{ own }}{{ '/revisions/%s'|format(krithi.revision) if krithi }}"/>
  <updated>{{ entry.at.isoformat() }}</updated>
  <summary>Revision {{ entry.event.revision }}: {{ entry.kind }}.</summary>
</entry>
{% endfor %}
</feed>
