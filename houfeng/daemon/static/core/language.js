// The console is written in English; the chinese*.js files have each phrase in Chinese.

import { CHINESE } from "./chinese.js";
import { QUAKE } from "./chinese-quake.js";
import { RUNS } from "./chinese-runs.js";

export const PHRASES = { ...QUAKE, ...RUNS, ...CHINESE };

const preferred = navigator.languages.map((tag) => tag.slice(0, 2)).find((code) => ["zh", "en"].includes(code));
export let language = localStorage.language ?? preferred ?? "en";

export function setLanguage(chosen) {
  localStorage.language = language = chosen;
}

/** A phrase in the user's language, with each {name} filled in. */
export function t(phrase, values = {}) {
  const text = language === "zh" ? (PHRASES[phrase] ?? phrase) : phrase;
  return text.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}
