// How a run differs from another: its totals, its order and its pages.

import { go, href } from "../core/address.js";
import * as api from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { duration, number, size, startOf } from "../core/format.js";
import { t } from "../core/language.js";
import { sentence } from "../core/sentences.js";
import { term } from "../core/terms.js";
import { attempt, empty } from "../parts/notices.js";
import { card, choice, field, select, table } from "../parts/widgets.js";

const PAGE = 100;

export async function changesTab({ name, job, query }) {
  const runs = (await api.get(["jobs", name, "runs"])).run_details;
  const at = runs.findIndex((run) => run.name === job.run);
  const others = runs.filter((run) => run.name !== job.run);
  if (!others.length) {
    return h("div.card", empty(t("Nothing to compare yet"), t("A job with two runs shows here how they differ.")));
  }
  const other = others.find((run) => run.name === query.against) ?? runs[at - 1] ?? others[0];
  const ask = (offset) =>
    api.get(["jobs", name, "comparison"], { against: other.name, kind: query.kind, offset, limit: PAGE });
  const { settings, counts, changes } = await ask(0);
  const show = (asked) => go(["jobs", name, "changes"], { against: other.name, kind: query.kind, ...asked });
  const against = select(
    { id: "against", onchange: () => show({ against: against.value }) },
    others.toReversed().map((run) => [run.name, startOf(run.name)]),
    other.name,
  );
  const titles = [t("That run"), t("This run")];
  const values = (list) => (list.length ? list.map((value) => h("div", value)) : "–");
  const ofSettings = [
    [t("Setting"), (setting) => h("code", setting.key)],
    [titles[0], (setting) => values(setting.before), "text"],
    [titles[1], (setting) => values(setting.after), "text"],
  ];
  const kinds = Object.entries(counts).filter(([kind, count]) => count && kind !== "unchanged");
  const choices = kinds.map(([kind, count]) => [kind, `${term("change", kind)} ${number(count)}`]);
  const total = query.kind ? counts[query.kind] : kinds.reduce((sum, [, count]) => sum + count, 0);
  return [
    h("div.row", field(t("Compared with the run of"), against)),
    h(
      "div.pair",
      card(t("Totals"), totals(other.status, job.status, titles)),
      card(t("Order"), settings.length ? table(ofSettings, settings) : h("p.muted", t("The orders are the same."))),
    ),
    h(
      "div.row",
      choice("kind", [["", t("All changes")], ...choices], query.kind ?? "", (kind) => show({ kind })),
      h("span.muted", t("Unchanged pages: {count}", { count: number(counts.unchanged ?? 0) })),
    ),
    pages(name, changes, total, ask),
  ];
}

function totals(before, after, titles) {
  const lost = (status) => Object.values(status.left_behind).reduce((sum, loss) => sum + loss.count, 0);
  const rows = [
    [t("Pages"), ({ totals }) => totals.pages, number],
    [t("Findings"), ({ totals }) => totals.relevant, number],
    [t("Failures"), ({ totals }) => totals.failed, number],
    [t("Left behind"), lost, number],
    [t("Downloaded"), ({ totals }) => totals.bytes, size],
    [t("Archived"), ({ totals }) => totals.warc_bytes, size],
    [t("Running time"), ({ totals }) => Math.round(totals.seconds), duration],
  ];
  const signed = (change, format) => (change ? `${change > 0 ? "+" : "−"}${format(Math.abs(change))}` : "–");
  const columns = [
    ["", ([title]) => title, "lead whole"],
    [titles[0], ([, read, format]) => format(read(before)), "number"],
    [titles[1], ([, read, format]) => format(read(after)), "number"],
    [t("Difference"), ([, read, format]) => signed(read(after) - read(before), format), "number"],
  ];
  return table(columns, rows);
}

function pages(name, changes, total, ask) {
  const list = h("div.card.flush");
  const lines = (tag, texts) => texts?.map((text) => h(tag, text));
  const described = (change) => [
    h("a", { href: href(["jobs", name, "why"], { url: change.url }) }, change.url),
    h("small.note", [change.title, change.note && sentence(change.note)].filter(Boolean).join(" · ")),
    (change.removed || change.added) &&
      h(
        "details.difference",
        h("summary", t("Changed text")),
        lines("del", change.removed),
        lines("ins", change.added),
      ),
  ];
  const columns = [
    [t("URL"), described, "lead"],
    [t("Change"), (change) => h("span.tag", term("change", change.change))],
  ];
  const more = attempt(async () => {
    changes.push(...(await ask(changes.length)).changes);
    draw();
  });
  const draw = () =>
    fill(
      list,
      changes.length ? table(columns, changes) : empty(t("No page is new, changed or gone.")),
      changes.length < total && h("p.footnote", h("button", { onclick: more }, t("Show more changes"))),
    );
  return draw();
}
