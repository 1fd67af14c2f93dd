// What the daemon says, in the user's language, and with the console's buttons in place of the command line's advice.
//
// A reason comes as a value, and is worded by its code. An error comes as English text, and is matched against patterns
// in which {} stands for any text. That text is translated in its turn, and fills the {} or {0}, {1}… of the Chinese.
// What no pattern fits is tried piece by piece, and at last shown as it came.

import { DAEMON_SENTENCES } from "./chinese-daemon.js";
import { FETCH_SENTENCES } from "./chinese-fetching.js";
import { HERITRIX_SENTENCES } from "./chinese-heritrix.js";
import { ORDER_SENTENCES } from "./chinese-orders.js";
import { REASONS } from "./chinese-reasons.js";
import { dateTime, moment, number } from "./format.js";
import { language } from "./language.js";
import { TEXTS } from "./reason-texts.js";

const LONGEST = 2000; // characters; matching takes more than linear time
const FIELD = /\{(\w+)(:[^}]*)?\}/g;
const BREAKS = { "\n": "\n", "; ": "；", ": ": "：" };
const ADVICE = [
  ["; the same command resumes it", ""],
  ["start it again to resume", "choose “Continue”"],
  ["run the command again", "choose “Continue”"],
  ["it is tried again at the next start", "“Continue” tries it again"],
  ["wait for the next start", "wait for “Continue”"],
  ["stop it and start it again", "“Apply now” restarts its process"],
  [/(launch a new run|start a new job with --job DIR)$/, "choose “Launch again”"],
  ["`houfeng new` writes one to start from", "“New job” has templates to start from"],
  [/see \S*logs\/job\.log/, "see Messages on the Log tab"],
  ["the report of what was left behind", "“Left behind” on the Overview tab"],
  ["see `--workers`", "see Workers on the Runs tab"],
  [/give it with --set (\S+)=\.\.\./, "give $1 in the order"],
];

const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
const spansBreak = (value) => /\n|; |: /.test(value) && !/^(['"`]).*\1$/.test(value);
let patterns;

/** Reasons are among them, since logs and errors quote their English. The most literal pattern is tried first. */
function compile() {
  const quoted = Object.entries(TEXTS)
    .filter(([code]) => code in REASONS && code !== "said")
    .map(([code, text]) => {
      const names = [...text.matchAll(FIELD)].map(([, name]) => name);
      return [text.replace(FIELD, "{}"), REASONS[code].replace(FIELD, (_, name) => `{${names.indexOf(name)}}`)];
    });
  const sentences = { ...HERITRIX_SENTENCES, ...ORDER_SENTENCES, ...FETCH_SENTENCES, ...DAEMON_SENTENCES };
  return [...quoted, ...Object.entries(sentences)]
    .map(([english, chinese]) => ({ pieces: english.split("{}"), chinese }))
    .map((each) => ({ ...each, regex: new RegExp(`^${each.pieces.map(escaped).join("(.*?)")}$`, "s") }))
    .sort((a, b) => b.pieces.join("").length - a.pieces.join("").length);
}

function inChinese(text) {
  for (const { pieces, regex, chinese } of (patterns ??= compile())) {
    const found = pieces.every((piece) => text.includes(piece)) && text.match(regex);
    if (!found) continue;
    // A value at either end may reach into another sentence. At the end that does no harm, unless Chinese follows it.
    const isFollowed = chinese.split("{}").length === pieces.length && !chinese.endsWith("{}");
    if ((!pieces[0] && spansBreak(found[1])) || (!pieces.at(-1) && isFollowed && spansBreak(found.at(-1)))) continue;
    let next = 0;
    return chinese.replace(/\{(\d?)\}/g, (_, index) => inner(found[1 + Number(index || next++)]));
  }
  const [mark] = text.match(/\n/) ?? text.match(/; |: /) ?? [];
  if (!mark) return text;
  const parts = [text.slice(0, text.indexOf(mark)), text.slice(text.indexOf(mark) + mark.length)];
  const translated = [inner(parts[0]), inChinese(parts[1].trimStart())];
  return translated.join("") === parts[0] + parts[1].trimStart() ? text : translated.join(BREAKS[mark]);
}

/** A single word is a name or a key, even if it is also a sentence, as "politeness" is. */
const inner = (value) => (/\s/.test(value) || ["blocked", "hung"].includes(value) ? inChinese(value) : value);

function worded(text) {
  if (language === "zh") return text.length > LONGEST ? text : inChinese(text);
  return ADVICE.reduce((result, pair) => result.replace(...pair), text);
}

function finished(text) {
  const local = (iso) => (moment(iso) ? dateTime(moment(iso)) : iso);
  const timed = text.replace(/(?<= )\d{4}-[01]\d-[0-3]\dT[\d:.]+Z/g, local);
  return language === "zh" ? timed : timed.replace(/^[a-z]+( |$)/, (word) => word[0].toUpperCase() + word.slice(1));
}

function filled({ code, values = {}, because }) {
  const text = (language === "zh" && REASONS[code]) || TEXTS[code] || code;
  return text.replace(FIELD, (_, name) => {
    const value = values[name];
    if (name === "because") return because ? filled(because) : "";
    if (typeof value === "number") return name === "status" ? value : number(value);
    return language === "zh" && !["job", "rule", "notes"].includes(name) ? inner(String(value)) : value;
  });
}

/** A text of the daemon's. */
export const sentence = (text) => finished(worded(text ?? ""));

/** Reasons, as one sentence. */
export function reasoning(...causes) {
  const text = causes.map(filled);
  return finished(language === "zh" ? text.join("；") : worded(text.join("; ")));
}
