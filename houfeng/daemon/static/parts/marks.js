// What an editor says of findings: right or wrong, and a corrected name or place.

import * as api from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { t } from "../core/language.js";
import { icon } from "./icons.js";
import { attempt, dialog, failure } from "./notices.js";
import { field } from "./widgets.js";

/** The result that has a finding's name and place. */
export const resultOf = ({ geo_change: change, macro_anomaly: anomaly }) => [change, anomaly].find((one) => one?.match);

/** Marks all the `reports`, each with an `id` and a `mark`. Pressing the chosen one again takes the mark away. */
export function markButtons(job, reports, onChange) {
  const button = (mark, picture, text) => {
    const isPressed = reports.every((report) => report.mark === mark);
    const onclick = attempt(async () => {
      for (const report of reports) {
        await api.put(["jobs", job, "findings", report.id, "label"], { right: isPressed ? null : mark === "right" });
        report.mark = isPressed ? null : mark;
      }
      await onChange();
    });
    return h(`button.quiet.${mark}`, { onclick, "aria-pressed": String(isPressed) }, icon(picture), text);
  };
  return [button("right", "right", t("Right")), button("wrong", "cross", t("Wrong"))];
}

/** Corrects the name and place that `finding` shows, in all the `reports`. Each then holds its corrected fields. */
export function correctButton(job, finding, reports, onChange) {
  const onclick = () => showCorrection(job, finding, reports, onChange);
  return resultOf(finding) && h("button.quiet", { onclick }, t("Edit"));
}

function showCorrection(job, finding, reports, onChange) {
  const result = resultOf(finding);
  const box = (value, more) => h("input", { value: value ?? "", maxlength: 200, ...more });
  const [name, place] = [box(result.name), box(result.place)];
  const point = box(result.precision === "exact" ? result.coordinates.join(", ") : "", {
    placeholder: "104.53, 32.41",
  });
  const problem = h("div");
  const isEdited = (input) => input.value.trim() !== input.defaultValue;

  async function send(correction) {
    try {
      const changes = correction();
      for (const report of Object.keys(changes).length ? reports : []) {
        Object.assign(report, await api.put(["jobs", job, "findings", report.id, "correction"], changes));
      }
    } catch (error) {
      return fill(problem, failure(error));
    }
    element.close();
    await onChange();
  }

  const typed = () => ({
    ...(isEdited(name) && { name: name.value }),
    ...((isEdited(place) || isEdited(point)) && { place: place.value, coordinates: pointIn(point.value) }),
  });
  const undo = attempt(() => send(() => ({ name: null, place: null })));
  const element = dialog(
    "question",
    t("Correct the finding"),
    h(
      "form.correction",
      { onsubmit: attempt(() => send(typed)) },
      h("p.muted", h("bdi", finding.title)),
      result === finding.geo_change && field(t("Name of the feature"), name),
      field(t("Place"), place, t("A county or city, and anything finer after it: 平武县白马乡")),
      field(t("Longitude, latitude"), point, t("WGS84. If left empty, the point is the seat of the place.")),
      problem,
      h(
        "div.row.end",
        result.corrected && h("button.quiet", { type: "button", onclick: undo }, t("Undo corrections")),
        h("button.primary", t("Save")),
      ),
    ),
  );
  element.querySelector("input").focus();
}

function pointIn(text) {
  const parts = text
    .normalize("NFKC")
    .split(/[\s,;、]+/)
    .filter(Boolean)
    .map(Number);
  if (parts.length && (parts.length !== 2 || !parts.every(Number.isFinite))) {
    throw new Error(t("Write the point as two numbers, such as 104.53, 32.41."));
  }
  return parts.length ? parts : null;
}
