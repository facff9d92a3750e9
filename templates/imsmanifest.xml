<?xml version="1.0" encoding="UTF-8"?>
{# The contents of the package for Canvas. #}
<manifest identifier="{{ id }}_manifest" xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1">
  <metadata><schema>IMS Content</schema><schemaversion>1.1.3</schemaversion></metadata>
  <organizations/>
  <resources>
    <resource identifier="{{ id }}" type="imsqti_xmlv1p2"><file href="qti.xml"/></resource>
{% for file in files %}
    <resource identifier="{{ id }}_file{{ loop.index }}" type="webcontent" href="{{ file }}"><file href="{{ file }}"/></resource>
{% endfor %}
  </resources>
</manifest>
