// Edits a job's order. That of an earlier run is only shown.

import * as api from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { editor } from "../parts/editor.js";
import { card } from "../parts/widgets.js";

export async function orderTab({ name, job, signal }) {
  const followed = async () => (await api.get(["jobs", name, "run-order"])).text;
  if (job.is_earlier) return card(t("The order that this run followed"), h("pre.file", await followed()));
  const path = ["jobs", name, "order"];
  const { file, text } = await api.get(path);
  const load = async () => (await api.get(path)).text;
  const save = (edited) => api.put(path, { text: edited });
  const check = (edited) => api.post([...path, "check"], { text: edited });
  const shown = h("pre.file");
  const ontoggle = async () => (shown.textContent = await followed().catch((error) => error.message));
  return [
    editor({ owner: name, id: "order", label: file, text, load, save, check }, signal),
    job.run && h("details.card", { ontoggle }, h("summary", t("The order that the latest run follows")), shown),
  ];
}
