// Retrains a job's classifier from its marks, and applies it if the user agrees.

import * as api from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { percent } from "../core/format.js";
import { t } from "../core/language.js";
import { sentence } from "../core/sentences.js";
import { icon } from "./icons.js";
import { attempt, dialog, failure, toast } from "./notices.js";
import { table } from "./widgets.js";

export function retrainButton(job) {
  return h("button", { onclick: attempt(() => retrain(job)) }, icon("again"), t("Retrain from marks"));
}

async function retrain(job) {
  const path = ["jobs", job, "retraining"];
  const content = h("div.trial", h("p", { role: "status" }, t("Training…")));
  const element = dialog("question", t("Retrain from marks"), content);
  const trial = await api.post(path).catch((error) => void fill(content, failure(error)));
  if (!trial) return;

  async function apply() {
    const { running, note } = await api.put(path, { model: trial.model });
    element.close();
    if (note) toast(sentence(note), "warn");
    else
      toast(running ? t("The running job now uses the new classifier.") : t("The next run uses the new classifier."));
  }

  const columns = [
    [t("Measure"), ([name]) => name, "first"],
    [t("Now"), ([, key]) => percent(trial.before[key]), "number"],
    [t("Retrained"), ([, key]) => percent(trial.after[key]), "number"],
  ];
  const rows = [
    [t("Precision"), "precision"],
    [t("Recall"), "recall"],
    ["F1", "f1"],
  ];
  const isBetter = trial.after.f1 > trial.before.f1;
  fill(
    content,
    h("p", t("Cross-validated on your marks: {right} right and {wrong} wrong.", trial)),
    table(columns, rows),
    !isBetter && h("p.notice.warn", t("The retrained classifier is no better. Mark more findings first.")),
    h("p.muted", t("It judges pages that are fetched from now on. Pages that were never found are not measured.")),
    h(
      "div.row.end",
      h("button", { onclick: () => element.close() }, t("Keep the present one")),
      h(isBetter ? "button.primary" : "button", { onclick: attempt(apply) }, t("Use the retrained one")),
    ),
  );
}
