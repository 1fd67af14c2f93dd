// How many pages a run rendered in the browser, by cause, as the end of its crawl log has them.

import { href } from "../core/address.js";
import * as api from "../core/api.js";
import { h } from "../core/dom.js";
import { number } from "../core/format.js";
import { t } from "../core/language.js";
import { describeNote } from "../core/notes.js";
import { card, table } from "./widgets.js";

const SEARCHED = 4e6; // bytes of the log

export async function rendersCard(job) {
  const { lines, end } = await api.get(["jobs", job, "log"], { q: "rendered:", limit: 50_000 });
  const notes = lines.flatMap((line) => line.split(" ").at(-1).split(","));
  const causes = Map.groupBy(
    notes.filter((note) => note.startsWith("rendered:")),
    (note) => note,
  );
  const rows = [...causes].map(([note, all]) => [describeNote(note), all.length]).sort((a, b) => b[1] - a[1]);
  const columns = [
    [t("Cause"), ([cause]) => h("a", { href: href(["jobs", job, "log"], { q: cause }) }, cause), "lead"],
    [t("Pages"), ([, count]) => number(count), "number"],
  ];
  const partial = end > SEARCHED && h("p.muted", t("Counted in the last 4 MB of the crawl log."));
  return rows.length > 0 && card(t("Rendered pages"), table(columns, rows), partial);
}
