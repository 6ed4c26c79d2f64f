<?xml version="1.0" encoding="UTF-8"?>
<!-- An index is written once and then only read. -->
<config>
  <luceneMatchVersion>9.12</luceneMatchVersion>
  <schemaFactory class="ClassicIndexSchemaFactory"/>

  <indexConfig>
    <ramBufferSizeMB>256</ramBufferSizeMB>
  </indexConfig>

  <updateHandler class="solr.DirectUpdateHandler2">
    <!-- Only SolrCloud needs a log: an interrupted index is written anew. -->
    <updateLog enable="${topoi.cloud:false}"/>
  </updateHandler>

  <query>
    <filterCache maxRamMB="128"/>
    <queryResultCache size="128"/>
  </query>

  <requestHandler name="/select" class="solr.SearchHandler">
    <lst name="invariants">
      <!-- Otherwise Solr expands macros inside users' text. -->
      <str name="expandMacros">false</str>
      <str name="echoParams">none</str>
      <str name="shards.tolerant">false</str>
      <str name="indent">false</str>
    </lst>
  </requestHandler>
</config>
