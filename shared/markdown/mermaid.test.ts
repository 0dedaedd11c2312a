import { render } from "lovely-mermaid";
import { expect, test } from "vitest";
import { hideLabels, missingLabels, showLabels } from "./mermaid.ts";
import { mapLabels } from "./mermaid-labels.ts";

const marked = (source: string) => mapLabels(source, (label) => `«${label}»`);

test.each([
  'flowchart LR\n A["«List<Seed>»"] -->|«f(x)»| B[«Pump::start()»] -- «g(y)» --> C{«ok?»} & D(«(a) or (b)»)',
  "graph TD\n A[(«db (main)»)] --> B([«a»]) --> C(((«b»))) --> D{{«c»}} --> E[/«d»/] --> F[«/api/users»] ==> G>«e»]",
  'flowchart TD\n A[«arr[0]»]:::x --- B["«a ] b»"] -.-> C@{ shape: rect, label: "«c»" }\n style A fill:rgb(1,2,3)',
  "flowchart TD\n subgraph one\n end\n subgraph «Two (b)»\n end\n subgraph s [«Three»]\n end\n %% a[b]",
  "sequenceDiagram\n participant A as «Repo<T>»\n loop «each #1»\n A->>B:« one; two»; B->>A:« ok»\n end",
  'classDiagram\n class Bed {\n <<interface>>\n« +List<Seed> seeds»\n }\n Bed "«1»" --> Pot:::x :« has»',
  "stateDiagram-v2\n [*] --> A:« go»\n state B {\n C --> D\n }\n note left of A\n« a_»\n end note",
  "---\ntitle: «A<T>»\nconfig:\n  look: neo\n---\ngantt\n Task :a1, 2025-01-01, 3d",
])("the labels of %j are found", (expected) => expect(marked(expected.replace(/[«»]/g, ""))).toBe(expected));

test.each([
  ["a#8238;b &#8203;c", "a#8238;b &#8203;c"],
  ["Vec<Span> Option<u>", "Vec<Span> Option<u>"],
  ["arr[0] | a; b %% c", "arr[0] | a; b %% c"],
  [String.raw`C:\new\_x_ #12;`, String.raw`C:\new\_x_ #12;`],
  [String.raw`<b>a</b><br/>b\nc`, "a b c"],
  ["#quot;a#quot; &lt; #9829;", '"a" < ♥'],
])("the label %s is drawn as %s", (label, shown) => {
  const art = render(hideLabels(`flowchart TD\n A[${label}] --> B`, " "));
  expect([showLabels(art.plain[1]).replaceAll("│", "").trim(), art.warnings]).toEqual([shown, []]);
});

test.each([
  [
    "flowchart LR\n A[Short] -->|only when the nightly backup has finished| B",
    "only when the nightly backup has finished",
  ],
  ['erDiagram\n BED {\n int id "never reused"\n }', 'int id "never reused"'],
  ["mindmap\n root((Plan))\n  Water the seedlings before sunrise", "Water the seedlings before sunrise"],
])("what the terminal's drawing of %j leaves out is noticed", (source, label) => {
  expect(missingLabels(source, render(hideLabels(source, " ")).plain.join(""))).toEqual([label]);
});
