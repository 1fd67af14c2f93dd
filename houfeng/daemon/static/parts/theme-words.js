// The theme words that a job adds to its dictionary.

import * as api from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { t } from "../core/language.js";
import { wordsOf } from "./event-form.js";
import { form } from "./form.js";
import { icon } from "./icons.js";
import { attempt, toast } from "./notices.js";
import { field } from "./widgets.js";

export function themeWords(name, themes, onChange = async () => {}) {
  const tags = h("div.tags");

  /** `change` edits the words as they are now, since another officer may have added some. */
  async function save(change) {
    const current = new Map(Object.entries((await api.get(["jobs", name, "quake"])).themes));
    change(current);
    show((await api.put(["jobs", name, "theme-words"], { themes: Object.fromEntries(current) })).themes);
    await onChange();
    toast(t("The briefing is updated."));
  }

  function show(all) {
    const tag = ([theme, words]) =>
      h(
        "span.tag",
        h("bdi", [theme, ...words].join(" · ")),
        h(
          "button.link",
          {
            type: "button",
            title: t("Remove {word}", { word: theme }),
            onclick: attempt(() => save((current) => current.delete(theme))),
          },
          icon("cross"),
        ),
      );
    fill(tags, Object.entries(all).map(tag));
  }

  async function add({ theme, synonyms }) {
    const added = wordsOf(theme);
    if (!added.length) throw new Error(t("Type a word."));
    await save((current) => {
      for (const word of added) current.set(word, [...new Set([...(current.get(word) ?? []), ...wordsOf(synonyms)])]);
    });
    element.reset();
  }

  const fields = h(
    "div.pair",
    field(t("Theme word"), h("input", { name: "theme", maxlength: 200, autocomplete: "off" })),
    field(t("Its synonyms"), h("input", { name: "synonyms", autocomplete: "off", placeholder: t("optional") })),
  );
  const content = [h("h2", t("Your theme words")), tags, fields];
  const element = form("form.card.stack", content, h("button", icon("plus"), t("Add")), add);
  show(themes);
  return element;
}
