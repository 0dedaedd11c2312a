// Recognises a model's own catch-all option, which the built-in Other replaces.
import type { Option } from "../ask/question.ts";

/** Phrases are matched in the form that `phrasesOf` gives: lower case, without accents or apostrophes. */
function anyOf(...patterns: string[]): RegExp {
  return new RegExp(`^(?:${normalize(patterns.join("|"))})$`, "u");
}

function normalize(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f\ufe0f'’]/g, "")
    .toLowerCase();
}

const CATCH_ALL = anyOf(
  "others?|something (?:else|different)(?: entirely)?|(?:an?other|other|a different) (?:option|answer|choice|response)",
  "(?:custom|my own|your own) (?:answer|response|reply)|write in|free ?(?:text|form)(?: answer| response| input| text)?",
  "autres?(?: chose| réponse| option)?|otr[oa]s?(?: cosa| opción| respuesta)?|outr[oa]s?(?: coisa| opção| resposta)?",
  "altro|altra(?: risposta| opzione)?|qualcosaltro|andere[sr]?(?: antwort| option)?|etwas anderes|sonstige[sr]?",
  "anders|iets anders|overige?|annat|annet|andet|muu|inn[eay]|jiné|egyéb|altele|diğer|başka|lainnya|khác|άλλο",
  "друго[ей]|другая|(?:другой|свой) (?:вариант|ответ)|иное|прочее|інше|інший(?: варіант)?",
  "其[他它](?:选项|選項)?|その他|そのほか|それ以外|自由(?:入力|記述)|기타|直接入力|직접 입력|أخرى|آخر|غير ذلك|אחר|अन्य|อื่น ?ๆ",
);

const POLITE = "(?:(?:please|or|ill|i will|let me|i want to|id like to|i would like to) )?";
const OWN = "(?:my|your) own|(?:a )?(?:custom|different)";
const WHAT = "answer|response|reply|option|value|text|one";

/** Asks for the user's words and says nothing else, so it is a catch-all by itself. */
const INVITATION = anyOf(
  `${POLITE}(?:type|write|enter|specify|provide|give) (?:in )?(?:(?:my|your) own(?: (?:${WHAT}))?|(?:${OWN}|an?|my|your) (?:answer|response|reply)|(?:a )?custom (?:value|text)|something(?: else)?|(?:it|one) (?:myself|yourself))`,
  "(?:please|ill|i will|let me) (?:specify|type(?: it)?(?: in| out)?)",
  "(?:veuillez |à )préciser|précisez|bitte angeben|eigene (?:antwort|eingabe)|escrib(?:e|ir) (?:tu|mi) (?:propia )?respuesta",
  "[请請](?:注明|註明|说明|說明|输入|輸入|填写|填寫)|自定义(?:输入|回答)|(?:手动|自行)输入|自分で入力(?:する)?",
);

/** Asks for words too, but alone it could be an action to choose, such as "Explain". */
const REQUEST = anyOf(
  `${POLITE}(?:specify|describe|explain|type|write|enter|say|tell me|tell us|fill|elaborate)(?: it| in| out| one| more| what| which| what (?:you|i) (?:want|need|prefer|mean)| (?:your|my) [a-z]+)?(?: below| here| manually| in (?:the )?(?:notes?|chat|comments?))?(?: please)?`,
  "please|por favor|bitte|préciser|especifi(?:car|que|ca)|specifica(?:re)?|angeben|eingeben|freitext|namelijk|jakie",
  "укажите|уточните|напишите|введите|(?:入力|記入)(?:する|してください)?|具体的に|입력",
);

/** A real choice, unless the model also asks for text with it. */
const VAGUE = anyOf(
  "custom|none of (?:the above|these|those)|neither|not listed|personnalisé|personalizado|benutzerdefiniert",
  "自定义|自訂|カスタム",
);
const ASKS_FOR_TEXT =
  /^(?:please |ill |i will |let me )?(?:type|write|enter|specify|describe|provide|name|tell)\b|[输輸]入|入力|입력/;

/** No catch-all is worded longer, and the patterns need not be tried on a page of text. */
const MAX_WORDING = 100;

function phrasesOf(text: string): string[] {
  return normalize(text)
    .replace(/(?<=\p{L})-(?=\p{L})/gu, " ")
    .split(/[^\p{L}\p{M}\p{N} +#]/u)
    .map((phrase) => phrase.trim())
    .filter(Boolean);
}

/** Whether the label says "anything else" and nothing more. `takesText`: the model flagged it as opening a text box. */
export function isWordedAsOther({ label, description = "" }: Option, takesText: boolean): boolean {
  if (label.length > MAX_WORDING) return false;
  const phrases = phrasesOf(label);
  const has = (pattern: RegExp): boolean => phrases.some((phrase) => pattern.test(phrase));
  const kinds = [CATCH_ALL, INVITATION, REQUEST, VAGUE];
  // `other/`, `./other` and `--other` are names.
  if (/^[./\\_`-]|[/\\]$/.test(label)) return false;
  if (!phrases.every((phrase) => kinds.some((kind) => kind.test(phrase)))) return false;
  if (has(CATCH_ALL) || has(INVITATION)) return true;
  return has(VAGUE) && (takesText || has(REQUEST) || ASKS_FOR_TEXT.test(normalize(description.slice(0, MAX_WORDING))));
}
