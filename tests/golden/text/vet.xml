<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="2" failures="1">
<testsuite name="kcl-export vet" tests="2" failures="1">
<testcase classname="vet" name="deploy/a b.yaml" file="deploy/a b.yaml"><failure message="7 errors">deploy/a b.yaml:5:9: example.com/v1/Backup &lt;a&gt;,50%: metadata.name: must be up to 253 lower-case letters, digits, and inner dashes and dots, got &quot;&lt;a&gt;,50%&quot; [rule:Backup.metadata.name~72d1e2@&lt;a&gt;,50%]
deploy/a b.yaml:6:1: example.com/v1/Backup &lt;a&gt;,50%: spec.volume: must be set [required:Backup.spec.volume@&lt;a&gt;,50%]
deploy/a b.yaml:7:3: example.com/v1/Backup &lt;a&gt;,50%: spec.volum: is no known field; did you mean volume? [unknown-field:Backup.spec.volum@&lt;a&gt;,50%]
deploy/a b.yaml:8:10: example.com/v1/Backup &lt;a&gt;,50%: spec.every: must be one of &quot;Hour&quot;, &quot;Day&quot;, &quot;Week&quot;, got &quot;Huor&quot;; did you mean Hour? [enum:Backup.spec.every@&lt;a&gt;,50%]
deploy/a b.yaml:10:13: example.com/v2/Backup unnamed: no source has Backup in example.com/v2; the nearest is Backup in example.com/v1 [unknown-kind:Backup@unnamed]
deploy/a b.yaml:13:5: is not valid JSON or YAML: mapping values are not allowed in this context; fix the syntax there [syntax:@deploy/a_b.yaml]
deploy/a b.yaml:15:65: example.com/v1/Backup b: spec: hourly copies are kept for two days at most [rule:Backup.spec~9565a6@b]</failure><system-out>deploy/a b.yaml:5:3: example.com/v1/Backup &lt;a&gt;,50%: metadata.name: is set twice; only the last one counts, so remove the other [duplicate-field:Backup.metadata.name@&lt;a&gt;,50%]</system-out></testcase>
<testcase classname="vet" name="deploy/fine.json" file="deploy/fine.json"></testcase>
</testsuite>
</testsuites>
