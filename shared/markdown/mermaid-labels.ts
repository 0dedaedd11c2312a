// Finds the labels in a diagram's source, which is all that a reader sees of it.

/** `member` is a line of a class or an entity, whose brackets and quotes are syntax. */
export type Change = (label: string, role: "text" | "member") => string;

const NO_LABEL = /^\s*(?:%%|(?:style|classDef|linkStyle|click|links?|callback|accTitle|accDescr)\b(?!\s*[-=[({]))/;
const CLOSERS: Record<string, string> = { "[": "]", "(": ")", "{": "}", ">": "]" };
/** What may stand inside a node's outer bracket to give it a shape, such as the round ones of `[(Store)]`. */
const SHAPES: Record<string, RegExp> = {
  "[": /^(?:\(.*\)|\[.*\]|[/\\].*[/\\])$/,
  "(": /^(?:\(.*\)|\[.*\])$/,
  "{": /^\{.*\}$/,
};
/** An edge's text between bars or inside its line, a shape's `label`, or the bracket that opens a node. */
const FLOW_PART =
  /\|("[^"]*"|[^|]+)\||(?<![-=.>])(?:--|==|-\.) (.+?) (?=--|==|\.-)|label: *("[^"]*")|(?<=[\p{L}\d_] ?)[[({]|(?<=[\p{L}\d_])>/gu;

function unquoted(label: string, change: Change): string {
  const [, quoted] = /^\s*"(.*)"\s*$/.exec(label) ?? [];
  return quoted === undefined ? change(label, "text") : `"${change(quoted, "text")}"`;
}

/** Where the bracket at `open` closes, or -1. */
function closeOf(line: string, open: number): number {
  const opener = line.charAt(open);
  const quoted = /^[[({>/\\]{1,3} *".*?"(?= *[\])}/\\])/.exec(line.slice(open))?.[0];
  const quote = line.indexOf('"', open);
  let depth = 1;
  for (let at = open + 1; at < line.length; at++) {
    if (quoted && at === quote) at = open + quoted.length - 1;
    else if (line[at] === (opener === ">" ? "[" : opener)) depth++;
    else if (line[at] === CLOSERS[opener] && --depth === 0) return at;
  }
  return -1;
}

function inShape(opener: string, inner: string, change: Change): string {
  // In `(a) or (b)`, the first and last brackets are not a pair.
  const isPair = !CLOSERS[inner.charAt(0)] || closeOf(inner, 0) === inner.length - 1;
  if (!isPair || !SHAPES[opener]?.test(inner)) return unquoted(inner, change);
  return inner.charAt(0) + inShape(opener + inner[0] === "((" ? "(" : "", inner.slice(1, -1), change) + inner.at(-1);
}

function flowLine(line: string, change: Change): string {
  const parts = new RegExp(FLOW_PART);
  let changed = "";
  let done = 0;
  for (let match = parts.exec(line); match; match = parts.exec(line)) {
    const text = match[1] ?? match[2] ?? match[3];
    const from = match.index + (text === undefined ? 1 : match[0].lastIndexOf(text));
    const to = text === undefined ? closeOf(line, match.index) : from + text.length;
    if (to < 0) break;
    changed += line.slice(done, from) + inShape(text === undefined ? match[0] : "", line.slice(from, to), change);
    done = to;
    parts.lastIndex = Math.max(parts.lastIndex, to);
  }
  return changed + line.slice(done);
}

function inQuotes(line: string, change: Change): string {
  return line.replace(/"([^"]+)"/g, (_, label: string) => `"${change(label, "text")}"`);
}

/** A statement of a sequence, class, state or entity diagram. Its text follows a keyword or a colon. */
function statement(line: string, kind: string, change: Change): string {
  const isSequence = kind === "sequenceDiagram";
  const keyword = /^\s*(?:(?:participant|actor) .+? as|loop|alt|else|opt|par|and|critical|option|break|title) /;
  const head = ((isSequence && keyword.exec(line)) || /^(?:"[^"]*"|:::|[^":])*?:(?!::)(?<!::)/.exec(line))?.[0];
  if (head === undefined || line.includes("@{")) return inQuotes(line, change);
  // A semicolon ends the text only where the line ends or another message follows.
  const [, text = "", next] = /^(.*?)(?:;(\s*|\s*\w+ ?--?[>x)].*))?$/.exec(line.slice(head.length)) ?? [];
  const isMember = kind === "classDiagram" && !/--|\.\./.test(head);
  const label = isMember ? change(text, "member") : unquoted(text, change);
  return inQuotes(head, change) + label + (next === undefined ? "" : `;${statement(next, kind, change)}`);
}

/** Applies `change` to each label in the source. In other kinds of diagram than these five, only titles are found. */
export function mapLabels(source: string, change: Change): string {
  const kind = /^\s*(flowchart|graph|(?:sequence|class|state|er)Diagram)/m.exec(source)?.[1];
  let inside: "settings" | "members" | "note" | undefined;
  const lines = source.split("\n").map((line) => {
    const [, name, title] = /^(\s*title:? )(.+)/.exec(line) ?? [];
    if (line.trim() === "---") inside = inside ? undefined : "settings";
    else if (inside && /^\s*(?:\}|end note)\s*$/.test(line)) inside = undefined;
    else if (inside === "note") return change(line, "text");
    else if (inside === "members") return /^\s*(?:<<|%%)/.test(line) ? line : change(line, "member");
    else if (title && (inside || !kind)) return name + unquoted(title, change);
    else if (inside || !kind || NO_LABEL.test(line)) return line;
    else if (kind === "flowchart" || kind === "graph")
      return /^\s*subgraph [^[]*$/.test(line)
        ? line.replace(/(?<=subgraph ).*/, (text) => (/^[\w-]*\s*$/.test(text) ? text : unquoted(text, change)))
        : flowLine(line, change);
    else if (/^(?:class|er)/.test(kind) && /^(?!\s*namespace ).*\{\s*$/.test(line)) inside = "members";
    else if (kind === "stateDiagram" && /^\s*note [^:"]*$/.test(line)) inside = "note";
    else return statement(line, kind, change);
    return line;
  });
  return lines.join("\n");
}
