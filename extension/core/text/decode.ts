// Turns the bytes of a settings file into text or JSON. Error messages complete the sentence "The file is …".
import { onDemand } from "../load.ts";

const loadDetector = onDemand(() => import("jschardet"));
const loadDecoder = onDemand(() => import("iconv-lite"));
const loadJsonParser = onDemand(() => import("./json.ts"));

/** The encodings that editors and shells save. Without this limit, a short file with one accent fits a dozen others. */
const ENCODINGS = ["ascii", "utf-8", "utf-16", "utf-16-le", "utf-16-be", "windows-1252"];

async function loadDecodeText(): Promise<(bytes: Uint8Array) => string> {
  const [{ chardet }, { default: iconv }] = await Promise.all([loadDetector(), loadDecoder()]);
  return (bytes) => {
    // The detector reads the whole file, because the only character outside ASCII may be the last one.
    const { encoding } = chardet.detect(bytes, { includeEncodings: ENCODINGS, maxBytes: bytes.length + 1 });
    if (!encoding) throw new Error("binary, full of colour codes, or in an unclear encoding");
    // The decoder picks the byte order of UTF-16. The detector gets it wrong for JSON that has few letters.
    return iconv.decode(bytes, encoding.replace(/-[lb]e$/, ""));
  };
}

/** An empty file gives `undefined`. */
export async function decodeJson(bytes: Uint8Array): Promise<unknown> {
  const { parseJson } = await loadJsonParser();
  return parseJson((await loadDecodeText())(bytes));
}
