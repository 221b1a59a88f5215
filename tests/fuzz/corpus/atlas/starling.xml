<?xml version="1.0" encoding="UTF-8"?>
<TextureAtlas imagePath="ART/Tileset.png">
  <SubTexture name="plain" x="0" y="0" width="16" height="16"/>
  <SubTexture name="turned" x="16" y="0" width="12" height="8" rotated="true" frameX="-2" frameY="-3" frameWidth="16" frameHeight="16"/>
</TextureAtlas>
