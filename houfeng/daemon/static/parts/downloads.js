// The downloads that the findings and the map share. Each link is made from the filters, never from a search's answer.

import * as api from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { retrainButton } from "./retrain.js";
import { download } from "./widgets.js";

const FORMATS = { csv: "CSV", geojson: "GeoJSON", jsonl: "JSONL" };

/**
 * `asked()` gives the filters. Call `follow()` when they change, or `follow(error)` when a search has failed: filters
 * that the daemon refuses leave nothing to download. `offer(counts)` shows what suits the job's kind of findings.
 */
export function downloadBar(job, asked, isGrouped) {
  const links = Object.entries(FORMATS).map(([format, text]) => [format, download("", text)]);
  const group = h("input", { type: "checkbox", checked: isGrouped, onchange: () => follow(refusal) });
  const grouping = h("label.check", { hidden: true }, group, t("Merge reports into histories"));
  const retrain = retrainButton(job);
  let refusal = null;

  function follow(error) {
    refusal = error?.status === 400 ? error : null;
    for (const [format, link] of links) {
      link.ariaDisabled = refusal && "true";
      if (refusal) link.removeAttribute("href");
      else link.href = api.url(["jobs", job, "export"], { ...asked(), format, group: group.checked || "" });
    }
  }

  function offer({ processor = {} }) {
    grouping.hidden &&= !processor["geo-change"];
    retrain.hidden &&= !["geo-change", "macro-anomaly", "topic"].some((name) => processor[name]);
  }

  follow();
  retrain.hidden = true;
  const element = h(
    "div.row.downloads",
    h(
      "div.row.grow",
      links.map(([, link]) => link),
      grouping,
    ),
    download(api.url(["jobs", job, "labels"]), t("Labels")),
    retrain,
  );
  return { element, follow, offer };
}
