<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.downshift.Downshift</id>
  <name>Downshift</name>
  <summary>Make videos smaller, or change their format</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-2.0-or-later</project_license>
  <description>
    <p>
      Downshift converts videos to H.264, H.265, AV1 or VP9. Open a file, pick a preset and press Start: the window shows
      the result, with every filter, before anything is encoded.
    </p>
    <ul>
      <li>Crop, resize, sharpen and denoise, and compare before and after</li>
      <li>Use the built-in presets, your own, or those of HandBrake</li>
      <li>Queue many videos, and resume after a restart or a crash</li>
    </ul>
  </description>
  <launchable type="desktop-id">org.downshift.Downshift.desktop</launchable>
  <provides>
    <binary>downshift-gtk</binary>
  </provides>
  <supports>
    <control>pointing</control>
    <control>keyboard</control>
  </supports>
  <content_rating type="oars-1.1"/>
</component>
