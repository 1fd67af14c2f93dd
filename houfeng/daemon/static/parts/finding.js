// One finding: its card, and its archived snapshot.

import { href } from "../core/address.js";
import * as api from "../core/api.js";
import { h, outLink, update } from "../core/dom.js";
import { asWritten, dateTime, hostOf, moment, number } from "../core/format.js";
import { t } from "../core/language.js";
import { sentence } from "../core/sentences.js";
import { term } from "../core/terms.js";
import { icon } from "./icons.js";
import { correctButton, markButtons, resultOf } from "./marks.js";
import { attempt, dialog } from "./notices.js";

const EXCERPT = 200; // characters that the API gives

export const stageTag = (stage) => h("span.tag.stage", { style: { color: `var(--${stage})` } }, term("stage", stage));

export const placeOf = (result) => result?.place && result.place + (result.locality ?? "");
const expectedTag = (date) => date && h("span.tag", t("expected {date}", { date }));

/** A card that is marked wrong stays until the next search, so that the mark can be taken back. */
export function findingCard(job, finding, query, onChange) {
  const card = h("article.finding");

  function changed(fields) {
    Object.assign(finding, fields);
    draw();
    return onChange();
  }

  function draw() {
    const { url, title, excerpt, source } = finding;
    card.dataset.mark = finding.mark ?? "";
    return update(
      card,
      h("h3", outLink(url, highlighted(title || url || "", query))),
      h(
        "p.meta",
        [...dates(finding), source, hostOf(url)].map((part) => part && h("bdi", part)),
      ),
      excerpt && h("p.excerpt", highlighted(excerpt, query), excerpt.length >= EXCERPT && "…"),
      h(
        "footer.row",
        h("div.tags.grow", tags(finding)),
        snapshotButton(job, finding.id, query, changed),
        correctButton(job, finding, [finding], changed),
        markButtons(job, [finding], changed),
      ),
    );
  }

  return draw();
}

/** The date that the filters go by comes first. */
function dates({ date, published, fetched }) {
  if (published?.startsWith(date) && date.length >= Math.min(published.length, 10)) return [asWritten(published)];
  if (published) return [date, t("reported {time}", { time: asWritten(published) })];
  return [fetched?.slice(0, 10) === date ? t("fetched {time}", { time: date }) : date];
}

export function tags(finding, withPlace = true) {
  const { geo_change: change, macro_anomaly: anomaly, topic, figures, duplicate_of: original } = finding;
  const tag = (text) => text && h("span.tag", text);
  const counted = Object.entries(figures ?? {}).filter(([, value]) => typeof value === "number");
  const result = resultOf(finding);
  return [
    change?.match && [stageTag(change.stage), [term("feature", change.feature), change.name].map(tag)],
    anomaly?.match && [term("kind", anomaly.kind), term("class", anomaly.class), anomaly.subject].map(tag),
    change?.match && change.stage === "planned" && expectedTag("expected" in change ? change.expected : change.date),
    withPlace && tag(placeOf(result)),
    result?.corrected && h("span.tag.corrected", t("Corrected")),
    Object.keys(topic?.keywords ?? {})
      .slice(0, 6)
      .map(tag),
    counted.map(([name, value]) => tag(`${term("figure", name)} ${number(value)}`)),
    original && tag(outLink(original, t("Repost"))),
  ];
}

/** `onChange(finding)` hears of a mark or a correction that is made in the snapshot. */
export function snapshotButton(job, id, query, onChange) {
  const onclick = attempt(() => showSnapshot(job, id, query, onChange));
  return h("button.quiet", { onclick }, icon("page"), t("Snapshot"));
}

async function showSnapshot(job, id, query, onChange) {
  const path = ["jobs", job, "findings", id];
  const [finding, page] = await Promise.all([
    api.get(path),
    api.get([...path, "snapshot"]).catch((error) => ({ error })),
  ]);
  const text = (whole) => h("div.snapshot", highlighted(whole, query));
  const archived = page.error
    ? h("p.notice.warn", sentence(page.error.message))
    : [
        h("p.meta", h("span", dateTime(moment(page.fetched))), h("span", `HTTP ${page.status}`), h("span", page.type)),
        text(page.text),
        page.truncated && h("p.notice", t("The rest is in the job's WARC file.")),
      ];
  const verdict = h("div.row");
  const changed = () => draw() && onChange(finding);
  const draw = () =>
    update(
      verdict,
      h("div.tags.grow", tags(finding)),
      h("div.row.marking", correctButton(job, finding, [finding], changed), markButtons(job, [finding], changed)),
    );
  dialog(
    "drawer",
    finding.title || finding.url,
    h("p.url", outLink(finding.url, finding.url)),
    h("p", h("a", { href: href(["jobs", job, "why"], { url: finding.url }) }, t("How was it found?"))),
    draw(),
    h("details", { open: true }, h("summary", t("The archived page, as text")), archived),
    finding.text &&
      h("details", { open: Boolean(page.error) }, h("summary", t("The extracted text")), text(finding.text)),
  );
}

function highlighted(text, query = "") {
  const terms = [...query.matchAll(/(-?)(?:["“]([^"”]+)["”]|([^\s，、；。]+))/g)].filter(([, minus]) => !minus);
  const words = terms.map(([, , phrase, word]) => (phrase ?? word).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  if (!words.length) return text;
  const pieces = text.split(new RegExp(`(${words.join("|")})`, "i"), 2001);
  return [pieces.map((piece, index) => (index % 2 ? h("mark", piece) : piece)), text.slice(pieces.join("").length)];
}
