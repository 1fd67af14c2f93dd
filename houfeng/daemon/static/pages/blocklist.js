// Edits the sites that no job may fetch, and tries a URL against them.

import * as api from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { t } from "../core/language.js";
import { editor } from "../parts/editor.js";
import { failure } from "../parts/notices.js";
import { debounce, heading } from "../parts/widgets.js";

export async function blocklistPage({ signal }) {
  const load = async () => (await api.get(["blocklist"])).text;
  const save = (text) => api.put(["blocklist"], { text });
  const note = t(
    "One a line. example.com blocks that host and all under it; example.com/news/ blocks a prefix. Every job obeys at once, and fetches what it dropped when an entry is removed.",
  );
  const list = editor({ owner: null, id: "blocklist", label: "blocklist.txt", text: await load(), load, save }, signal);
  const url = h("input.grow", { type: "search", "aria-label": t("Try a URL"), placeholder: t("Try a URL") });
  const verdict = h("div.trial", { role: "status" });
  const trial = api.newest(
    async () =>
      url.value.trim() &&
      api.post(["blocklist", "trial"], { text: list.querySelector("textarea").value, url: url.value }),
    (answer) => fill(verdict, answer && (answer.line ? t("Blocked by line {line}", answer) : t("Not blocked"))),
    (error) => fill(verdict, failure(error)),
  );
  url.oninput = list.oninput = debounce(trial, 0.3);
  return [heading(t("Block list"), note), h("div.row", url, verdict), list];
}
