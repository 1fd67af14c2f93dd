// The end of a job's logs, newest first. The filter reads the lines as they are shown, not as the file has them.

import { href, remember } from "../core/address.js";
import * as api from "../core/api.js";
import { h, update } from "../core/dom.js";
import { dateTime, moment, number, size } from "../core/format.js";
import { t } from "../core/language.js";
import { describeNote } from "../core/notes.js";
import { sentence } from "../core/sentences.js";
import { term } from "../core/terms.js";
import { empty, failure } from "../parts/notices.js";
import { choice, debounce, download, table } from "../parts/widgets.js";

const SHOWN = 200;
const SEARCHED = 50_000; // lines, of which the daemon gives 4 MB at most

const timeOf = (iso) => (moment(iso) ? dateTime(moment(iso)).slice(5) : "");

function readFetch(line) {
  const [iso, code, bytes, url, hops, , type, , , , , notes = "-"] = line.split(/ +/);
  const tone = code < 0 || code >= 400 ? "failed" : code < 300 && "fetched";
  const noted = notes === "-" ? "" : notes.split(",").map(describeNote).join(" · ");
  return {
    tone,
    cells: [url, noted, term("status", code), timeOf(iso), bytes === "-" ? "" : size(+bytes), type, hops],
  };
}

/** A line without a time, as in a traceback, stays as it is. */
function readMessage(line) {
  const [, iso, level, text] = line.match(/^(\S+Z) ([A-Z]+) (.*)/) ?? [];
  if (!iso) return { cells: [line, "", ""] };
  const [, state, run, cause] = text.match(/^([A-Z]+) (\d{14}) ?(.*)/) ?? [];
  const told = state ? [term("state", state.toLowerCase()), run, sentence(cause)] : [sentence(text)];
  const tone = { ERROR: "failed", WARNING: "paused" }[level];
  return { tone, cells: [told.filter(Boolean).join(" · "), term("level", level), timeOf(iso)] };
}

export async function logTab({ name, job, query, signal }) {
  const list = h("div.card.flush.log");
  const filter = h("input.grow", {
    type: "search",
    value: query.q,
    "aria-label": t("Lines that contain"),
    placeholder: t("Lines that contain"),
  });
  const follow = h("input", { type: "checkbox", checked: true });
  const wanted = () => filter.value.trim().toLowerCase();
  let log = query.log ?? "crawl";
  let held = {}; // the `rows` that were read of a `log`, up to `limit` of them, and the `end` of the last

  const cell = (at) => (row) => row.cells[at];
  const badge = (at) => (row) => row.cells[at] && h("span.badge", { "data-state": row.tone }, row.cells[at]);
  const link = ({ cells: [url, noted] }) => [
    h("a", { href: href(["jobs", name, "why"], { url }) }, url),
    noted && h("small.note", noted),
  ];
  const fetches = [
    [t("URL"), link, "lead"],
    [t("Status"), badge(2)],
    [t("Time"), cell(3), "time"],
    [t("Size"), cell(4), "number"],
    [t("Type"), cell(5)],
    [t("Hops"), cell(6)],
  ];
  const messages = [
    [t("Message"), cell(0), "lead"],
    [t("Level"), badge(1)],
    [t("Time"), cell(2), "time"],
  ];

  async function read() {
    const [asked, limit] = [log, wanted() ? SEARCHED : SHOWN];
    const before = held.log === asked && held.limit === limit ? held : { rows: [], end: 0 };
    const { lines, end } = await api.get(["jobs", name, "log"], { name: asked, limit, after: before.end });
    const rows = lines.map(asked === "crawl" ? readFetch : readMessage);
    for (const row of rows) row.text = row.cells.filter(Boolean).join(" ").toLowerCase();
    return { log: asked, limit, end, rows: [...(end < before.end ? [] : before.rows), ...rows].slice(-limit) };
  }

  function draw(answer) {
    held = answer;
    const words = wanted();
    const rows = held.rows.filter((row) => row.text.includes(words));
    const counts = { count: number(rows.length), all: number(held.rows.length) };
    update(
      list,
      rows.length
        ? table(held.log === "crawl" ? fetches : messages, rows.slice(-SHOWN).reverse())
        : empty(words ? t("Nothing matches.") : t("Nothing is logged yet.")),
      words && h("p.footnote", t("Matches: {count} of the newest {all} lines.", counts)),
      rows.length >= SHOWN && h("p.footnote", t("The newest {count} lines are shown.", { count: SHOWN })),
    );
  }

  const refresh = api.newest(read, draw, (error) => update(list, failure(error)));

  function change(chosen = log) {
    log = chosen;
    if (!signal.aborted) remember({ log, q: filter.value });
    refresh();
  }

  filter.oninput = debounce(change, 0.25);
  await refresh();
  api.repeat(signal, 2, async () => follow.checked && !list.matches(":focus-within") && refresh());
  const logs = [
    ["crawl", t("Fetches")],
    ["alerts", t("Messages")],
    ["job", t("History")],
  ];
  const whole = api.file(name, `${job.run === name ? "" : `${job.run}/`}logs/crawl.log`);
  return [
    h(
      "div.row",
      choice("log", logs, log, change),
      filter,
      h("label.check", follow, t("Follow")),
      job.run && download(whole, "crawl.log"),
    ),
    list,
  ];
}
