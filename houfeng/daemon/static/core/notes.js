// The notes in the last column of crawl.log, as words.

import { t } from "./language.js";
import { TEXTS } from "./reason-texts.js";
import { reasoning } from "./sentences.js";

const RENDERING = { rendered: "rendered", notRendered: "not-rendered", needsBrowser: "needs-browser" };
const PLAIN = {
  ...{ cutShort: "cut-short", lenTrunc: "cut-short", timeTrunc: "cut-short", nofollow: "nofollow" },
  ...{ unfinished: "unfinished", renderCut: "render-cut", challenge: "challenge", blockList: "block-list" },
};

export function describeNote(note) {
  const [kind, value] = note.split(":");
  if (Object.hasOwn(PLAIN, note)) return reasoning({ code: PLAIN[note] });
  if (Object.hasOwn(RENDERING, kind) && `page-${value}` in TEXTS) {
    return reasoning({ code: RENDERING[kind], because: { code: `page-${value}` } });
  }
  if (kind === "turns" || kind === "repeated") return reasoning({ code: kind, values: { count: Number(value) } });
  if (kind.endsWith("Error")) return reasoning({ code: "step-raised", values: { step: value } });
  if (kind === "duplicate") return t("Unchanged");
  if (note === "hostGivenUp") return t("Its host was given up");
  return /^\d+t$/.test(note) ? t("Try {count}", { count: parseInt(note) }) : note;
}
