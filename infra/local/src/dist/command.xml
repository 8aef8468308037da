<?xml version="1.0" encoding="UTF-8"?>
<!-- The command with all that it needs but Java. The layout can be merged into a prefix such as /usr/local. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>command</id>
  <files>
    <file>
      <source>src/dist/fenceline</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>src/dist/share-classes</source>
      <outputDirectory>lib/fenceline</outputDirectory>
    </file>
    <file>
      <source>../../LICENSE</source>
      <outputDirectory>lib/fenceline</outputDirectory>
    </file>
  </files>
  <dependencySets>
    <dependencySet>
      <outputDirectory>lib/fenceline</outputDirectory>
    </dependencySet>
  </dependencySets>
</assembly>
