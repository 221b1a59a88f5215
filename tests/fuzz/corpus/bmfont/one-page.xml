<?xml version="1.0"?>
<font>
  <info face="One page" size="16"/>
  <common lineHeight="20" base="16" pages="1"/>
  <pages><page id="0" file="art/tileset.png"/></pages>
  <chars count="2">
    <char id="72" x="0" y="0" width="12" height="16" xoffset="0" yoffset="0" xadvance="13" page="0"/>
    <char id="73" x="16" y="0" width="6" height="16" xoffset="1" yoffset="0" xadvance="8" page="0"/>
  </chars>
  <kernings count="1"><kerning first="72" second="73" amount="-3"/></kernings>
</font>
