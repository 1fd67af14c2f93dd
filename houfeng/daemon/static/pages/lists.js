// Edits a job's sources, and the dictionaries that its order uses.

import { go } from "../core/address.js";
import * as api from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { term } from "../core/terms.js";
import { editor } from "../parts/editor.js";
import { themeWords } from "../parts/theme-words.js";
import { card, choice } from "../parts/widgets.js";

export async function listsTab({ name, job, query, signal }) {
  if (job.is_earlier) {
    const { seeds } = await api.get(["jobs", name, "run-order"]);
    return card(t("The sources of this run"), h("pre.file", seeds.join("\n")));
  }
  const path = ["jobs", name, "lists"];
  const lists = await api.get(path);
  const { kind, file, text } = lists.find((list) => list.kind === query.list) ?? lists[0];
  const hints = {
    seeds: t("One URL a line. +example.org adds a domain with its subdomains; -URL leaves a part out."),
    dictionary: t("Each Word has a MainWord, and a SameWord for each synonym. Saving gives the job its own copy."),
    lexicon: t("CSV: class, subject, strength, and words with | between them. Saving gives the job its own copy."),
    cues: t("CSV: role, and words with | between them. Saving gives the job its own copy."),
  };
  const load = async () => (await api.get(path)).find((list) => list.kind === kind).text;
  const save = (edited) => api.put([...path, kind], { text: edited });
  const kinds = choice(
    "list",
    lists.map((list) => [list.kind, term("list", list.kind)]),
    kind,
    (list) => go(path, { list }),
  );
  return [
    h("div.row", lists.length > 1 && kinds, h("p.muted", hints[kind])),
    kind === "dictionary" && themeWords(name, (await api.get(["jobs", name, "quake"])).themes),
    editor({ owner: name, id: kind, label: file ?? term("list", kind), text, load, save }, signal),
  ];
}
