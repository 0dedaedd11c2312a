// Files whose passages have ids, and the edits that models make to them. The ids say where each passage really is.

/** A paragraph, a step, a comment or a line of code. A copy has the `origin` of the passage that it was made from. */
export interface Passage {
  id: number;
  origin: number;
  kind: "title" | "prose" | "step";
  words: string[];
}

/** Each section starts with its title. */
export interface File {
  path: string;
  sections: Passage[][];
  width: number;
  firstNumber: number;
}

const STEMS = "back cache count drop index keep lock merge queue read retry shard table token user write".split(" ");
const WORDS = STEMS.flatMap((stem) => ["", "s", "er", "ed", "ing", "able", "set", "log"].map((end) => stem + end));

export function createEditor(rng) {
  let lastId = 0;
  const someWords = (least: number, most: number) =>
    Array.from({ length: least + rng.below(most - least + 1) }, () => rng.one(WORDS));
  function passage(kind: Passage["kind"], words: string[]): Passage {
    lastId++;
    return { id: lastId, origin: lastId, kind, words };
  }
  const fresh = () => (rng.below(2) ? passage("step", someWords(4, 7)) : passage("prose", someWords(6, 22)));
  const section = () => [
    passage("title", [...someWords(2, 2), `part${lastId}x`]),
    ...Array.from({ length: 2 + rng.below(4) }, fresh),
    // Sections often end alike.
    ...(rng.below(2) ? [passage("step", ["run", "the", "tests"])] : []),
  ];

  /** A section of the file, and the index of one of its passages that is not the title. */
  function somewhere({ sections }: File): [Passage[], number] {
    const own = rng.one(sections);
    return [own, 1 + rng.below(own.length - 1)];
  }

  const edits: Record<string, (file: File) => void> = {
    insert(file) {
      const [own, at] = somewhere(file);
      own.splice(at, 0, fresh());
    },
    delete(file) {
      const [own, at] = somewhere(file);
      if (own.length > 2) own.splice(at, 1);
    },
    reword(file) {
      const own = rng.one(rng.one(file.sections));
      own.words = rng.below(3)
        ? own.words.with(rng.below(own.words.length), rng.one(WORDS))
        : [...own.words, rng.one(WORDS)];
    },
    renumber(file) {
      file.firstNumber = 1 + rng.below(9);
    },
    rewrap(file) {
      file.width = rng.one([44, 60, 80, 400]);
    },
    moveSection({ sections }) {
      sections.splice(rng.below(sections.length), 0, ...sections.splice(rng.below(sections.length), 1));
    },
    duplicate(file) {
      const [from, index] = somewhere(file);
      const [to, at] = rng.below(2) ? [from, index + 1] : somewhere(file);
      to.splice(at, 0, { ...from[index], id: ++lastId });
    },
  };

  return {
    newFile: (path: string): File => ({
      path,
      sections: Array.from({ length: 4 }, section),
      width: 60,
      firstNumber: 1,
    }),
    /** The file after a few edits. */
    edited(file: File): File {
      const next = structuredClone(file);
      for (let count = 1 + rng.below(4); count > 0; count--) rng.one(Object.values(edits))(next);
      return next;
    },
  };
}

function wrapped(text: string, width: number, first: string, others: string): string[] {
  const lines = [first];
  for (const [at, word] of text.split(" ").entries()) {
    if (at > 0 && lines.at(-1).length + word.length >= width) lines.push(others + word);
    else lines[lines.length - 1] += at > 0 ? ` ${word}` : word;
  }
  return lines;
}

function linesOfCode({ kind, words }: Passage, width: number): string[] {
  if (kind === "title") return [`function ${words[0]}(${words.slice(1).join(", ")}) {`];
  if (kind === "prose") return wrapped(`${words.join(" ")}.`, width, "  // ", "  // ");
  return wrapped(`${words[0]}(${words.slice(1).join(", ")});`, width, "  ", "    ");
}

/** The file's text, and the first and last line of each passage by its id. */
export function render({ path, sections, width, firstNumber }: File) {
  const lines: string[] = [];
  const ranges = new Map<number, [number, number]>();
  const isCode = !path.endsWith(".md");
  let step = firstNumber;
  for (const [nth, section] of sections.entries()) {
    for (const [at, passage] of section.entries()) {
      const { kind, words } = passage;
      const followsStep = section[at - 1]?.kind === "step";
      if (lines.length > 0 && (isCode ? kind !== "step" : !(kind === "step" && followsStep))) lines.push("");
      const marker = kind === "step" ? `${step++}. ` : "";
      const prose = wrapped(`${words.join(" ")}.`, width, marker, " ".repeat(marker.length));
      const title = [`## ${firstNumber + nth}. ${words.join(" ")}`];
      const own = isCode ? linesOfCode(passage, width) : kind === "title" ? title : prose;
      ranges.set(passage.id, [lines.length + 1, lines.length + own.length]);
      lines.push(...own);
    }
    if (isCode) lines.push("}");
  }
  return { text: `${lines.join("\n")}\n`, ranges };
}
