// Reads an ask's file over and over, as a server, a backup or a virus scanner might. It ends at the given answer, and
// prints how many different ones it saw. A file that is not whole makes it fail.
const { closeSync, openSync, readFileSync, writeFileSync } = require("node:fs");

const [file, last] = process.argv.slice(2);
const pause = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
const seen = new Set();

writeFileSync("reading", "");
while (!seen.has(last)) {
  const handle = openSync(file);
  seen.add(JSON.parse(readFileSync(handle, "utf8")).drafts[0].text);
  pause(3);
  closeSync(handle);
  pause(3);
}
console.log(seen.size);
