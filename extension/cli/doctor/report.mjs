// What `pi-ask-web doctor` prints. The `.mjs` files in this folder also run in a clone that has no packages or build.
import { homedir } from "node:os";
import { sep } from "node:path";

/**
 * @typedef {object} Finding
 * @property {"ok" | "off" | "note" | "broken"} state `off` is a part that is not set up. A `note` is about a part that
 *   works, but perhaps not as its user expects.
 * @property {string} text
 * @property {string} [run] The commands that fix it or set it up, one a line.
 */

/** @typedef {{ name: string, findings: Finding[] }} Part */

const WIDTH = 80;
const NAME_WIDTH = 13;
const STATE_WIDTH = 8;
const INDENT = " ".repeat(NAME_WIDTH + STATE_WIDTH);
/** The terminal's codes for green, faint, yellow and red. */
const COLOURS = { ok: 32, off: 2, note: 33, broken: 31 };

/**
 * @param {number} number
 * @param {string} noun
 * @returns {string}
 */
export function count(number, noun) {
  return `${number === 0 ? "no" : number} ${noun}${number === 1 ? "" : "s"}`;
}

/**
 * A path to read, not to paste.
 * @param {string} path
 * @returns {string}
 */
export function shortPath(path) {
  return path.startsWith(homedir() + sep) ? `~${path.slice(homedir().length)}` : path;
}

/**
 * A finding can quote an error, and so a file. People paste this report into public issues, so it shows no address.
 * @param {string} text
 * @returns {string}
 */
function printable(text) {
  return text.replace(/\p{Cc}/gu, " ").replace(/\w+:\/\/\S+/g, "(an address)");
}

/**
 * @param {string} text
 * @returns {string[]}
 */
function wrap(text) {
  const lines = [];
  let line = "";
  for (const word of text.split(" ")) {
    if (line && INDENT.length + line.length + 1 + word.length > WIDTH) {
      lines.push(line);
      line = word;
    } else line = line ? `${line} ${word}` : word;
  }
  return [...lines, line];
}

/**
 * @param {string} name
 * @param {Finding} finding
 * @param {boolean} coloured
 * @returns {string[]}
 */
function linesOf(name, { state, text, run }, coloured) {
  const label = coloured ? `\x1b[${COLOURS[state]}m${state}\x1b[0m` : state;
  const [first, ...more] = wrap(printable(text));
  const lines = [
    name.padEnd(NAME_WIDTH) + label + " ".repeat(STATE_WIDTH - state.length) + first,
    ...more.map((line) => INDENT + line),
  ];
  // A command has a line to itself and is never wrapped, so that it can be copied whole.
  const commands = run?.split("\n") ?? [];
  return [...lines, ...commands.map((command) => `${INDENT}  ${command}`)];
}

/**
 * @param {Part[]} parts
 * @returns {string[]} The names of those that are broken.
 */
export function brokenIn(parts) {
  return parts.filter(({ findings }) => findings.some(({ state }) => state === "broken")).map(({ name }) => name);
}

/**
 * @param {Part[]} parts
 * @param {boolean} coloured
 * @returns {string}
 */
export function formatReport(parts, coloured) {
  const lines = parts.flatMap(({ name, findings }) =>
    findings.flatMap((finding, index) => linesOf(index === 0 ? name : "", finding, coloured)),
  );
  const broken = brokenIn(parts);
  const summary = broken.length > 0 ? `Broken: ${broken.join(", ")}.` : "Nothing is broken.";
  return `${lines.join("\n")}\n\n${summary}\n`;
}
