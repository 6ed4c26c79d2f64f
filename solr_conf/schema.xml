<?xml version="1.0" encoding="UTF-8"?>
<!-- One document a page. Topoi normalises words before they get here, so one schema serves every language. -->
<schema name="topoi" version="1.7">
  <uniqueKey>id</uniqueKey>
  <similarity class="solr.SchemaSimilarityFactory"/>

  <fieldType name="string" class="solr.StrField" stored="false"/>
  <fieldType name="int" class="solr.IntPointField" stored="false"/>
  <fieldType name="long" class="solr.LongPointField" stored="false"/>
  <fieldType name="float" class="solr.FloatPointField" stored="false"/>

  <!-- Keys can share a position. In a page, each further value begins at the last position of the one before:
       "anti", "anti-slavery slavery". In a query a bar stacks them, "teil|theil der", and the score is the bare
       number of occurrences. Topoi weighs that number itself, so that scores depend on neither filters nor shards. -->
  <fieldType name="keys" class="solr.TextField" stored="false" omitNorms="true" multiValued="true"
             positionIncrementGap="-1">
    <analyzer type="index">
      <tokenizer name="whitespace" maxTokenLen="100000"/>
    </analyzer>
    <analyzer type="query">
      <tokenizer name="whitespace" maxTokenLen="100000"/>
      <filter name="patternCaptureGroup" pattern="([^|]+)" preserve_original="false"/>
    </analyzer>
    <similarity class="solr.RawTFSimilarityFactory"/>
  </fieldType>

  <!-- "nouns:17|124000": the term finds the pages with a topic, and its frequency is the topic's n times 10,000.
       Unlike a payload, a frequency is read without decoding positions. -->
  <fieldType name="weights" class="solr.TextField" stored="false" omitNorms="true" omitPositions="true">
    <analyzer>
      <tokenizer name="whitespace"/>
      <filter name="delimitedTermFrequency"/>
    </analyzer>
    <similarity class="solr.RawTFSimilarityFactory"/>
  </fieldType>

  <fieldType name="set" class="solr.TextField" stored="false" omitNorms="true" omitTermFreqAndPositions="true">
    <analyzer>
      <tokenizer name="whitespace"/>
    </analyzer>
    <similarity class="solr.RawTFSimilarityFactory"/>
  </fieldType>

  <field name="id" type="string" required="true"/>
  <!-- Rises with the page's row in the bundle, but has gaps. -->
  <field name="serial" type="long"/>
  <field name="draw" type="long" indexed="false"/>
  <!-- The serial once more: the sum of a block's bits tells which of its pages are in a set. -->
  <field name="block" type="long" indexed="false"/>
  <field name="bit" type="long" indexed="false"/>
  <field name="volume" type="string"/>
  <field name="chapter" type="string"/>
  <field name="reprint" type="int"/>
  <field name="year" type="int"/>
  <field name="day" type="int" sortMissingLast="true"/>
  <field name="ocr" type="float"/>
  <field name="length" type="int" indexed="false"/>
  <field name="words" type="keys"/>
  <!-- The rows of the bundle's table of names. Which name each counts for depends on people's corrections. -->
  <field name="spellings" type="string" multiValued="true" docValues="false"/>
  <field name="mixtures" type="weights"/>
  <field name="strongest" type="set"/>
  <dynamicField name="size_*" type="int"/>
  <dynamicField name="facet_*" type="string" multiValued="true"/>
  <field name="_version_" type="long" indexed="false"/>
</schema>
