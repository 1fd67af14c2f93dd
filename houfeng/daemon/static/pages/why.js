// What became of a URL, and by what path it was found.

import { href, remember } from "../core/address.js";
import * as api from "../core/api.js";
import { fill, h, outLink } from "../core/dom.js";
import { t } from "../core/language.js";
import { reasoning, sentence } from "../core/sentences.js";
import { attempt, empty, failure } from "../parts/notices.js";
import { badge } from "../parts/widgets.js";

export async function whyTab({ name, query }) {
  const input = h("input.grow", {
    value: query.url,
    required: true,
    inputmode: "url",
    spellcheck: "false",
    "aria-label": t("URL"),
    placeholder: "https://news.example.cn/a/1.html",
  });
  const answer = h(
    "div.card.stack",
    { role: "status" },
    empty(t("Why was a URL fetched, or why not?"), t("Paste one to see its fate, and the path from its seed.")),
  );
  const ask = async (url) => fill(answer, await api.get(["jobs", name, "why"], { url }).then(describe, failure));

  function describe({ url, state, text, causes, path }) {
    const steps = path.map((step) => h("li", h("a", { href: href(["jobs", name, "why"], { url: step }) }, step)));
    return [
      h("div.row", badge(state), h("strong.url", outLink(url, url))),
      h("p.url", causes.length ? reasoning(...causes) : sentence(text)),
      path.length
        ? [h("h2", t("The path from its seed")), h("ol.path", steps, h("li", url))]
        : state !== "unseen" && h("p.muted", t("It is a seed.")),
    ];
  }

  const onsubmit = attempt(() => {
    remember({ url: input.value.trim() });
    return ask(input.value.trim());
  });
  if (query.url) await ask(query.url);
  return [h("form.row", { onsubmit }, input, h("button.primary", t("Explain"))), answer];
}
