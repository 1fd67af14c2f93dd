// The findings that have a place, on a map and in a list of those in view. Reports on one feature count once.

import * as api from "../core/api.js";
import { fill, h, outLink, update } from "../core/dom.js";
import { asWritten, hostOf, number } from "../core/format.js";
import { t } from "../core/language.js";
import { createMap } from "../map/map.js";
import { downloadBar } from "../parts/downloads.js";
import { filterForm } from "../parts/filters.js";
import { placeOf, snapshotButton, stageTag, tags } from "../parts/finding.js";
import { correctButton, markButtons, resultOf } from "../parts/marks.js";
import { newsButton } from "../parts/news.js";
import { empty, failure } from "../parts/notices.js";

const LISTED = 50; // at first, and with each press of "Show more"

export async function mapTab(route) {
  const { name, signal } = route;
  const [summary, hidden, legend] = [h("strong", { role: "status" }), h("span"), h("div.tags.legend")];
  const [title, list] = [h("h2"), h("div.places")];
  const filters = filterForm(route, () => downloads.follow(), search);
  const downloads = downloadBar(name, filters.asked, true);
  const map = await createMap(signal, showList);
  let [spots, listed, problem, isNewSearch] = [[], LISTED, null, true];

  const load = api.newest(
    () =>
      Promise.all([
        api.get(["jobs", name, "map"], filters.asked()),
        api.get(["jobs", name, "findings"], { ...filters.asked(), limit: 0 }),
      ]),
    ([answer, { counts }]) => {
      fill(
        summary,
        t("{count} on the map", { count: number(answer.spots.length) }),
        answer.unplaced > 0 &&
          h("small.muted", t("Findings with no place: {count}", { count: number(answer.unplaced) })),
      );
      fill(hidden, filters.hiddenNote(counts));
      fill(legend, Object.keys(counts.stage ?? {}).map(stageTag));
      filters.count(counts);
      downloads.offer(counts);
      show(answer.spots, null);
    },
    (error) => {
      [summary, hidden, legend].forEach((part) => fill(part));
      show([], error);
    },
  );

  function search() {
    isNewSearch = true;
    return load();
  }

  function show(findings, error) {
    const spotOf = (finding) => ({ ...resultOf(finding), finding, title: finding.title || finding.url });
    [spots, problem] = [findings.map(spotOf), error];
    downloads.follow(error);
    map.show(spots, isNewSearch);
    isNewSearch = false;
  }

  /** `cause` is "chosen" for a press on a marker, "moved", or "same" if the list only has to be brought up to date. */
  function showList(shown, isChosen, cause) {
    if (cause !== "same") [listed, list.scrollTop] = [LISTED, 0];
    const none = spots.length
      ? empty(t("Nothing in view."))
      : filters.isSet()
        ? empty(t("Nothing matches."))
        : empty(t("Nothing to map yet"), t("Geographic changes and anomalies that name a place appear here."));
    const more = () => {
      listed += LISTED;
      showList(shown, isChosen, "same");
    };
    title.textContent = (isChosen ? t("Here") : t("In view")) + ` · ${number(shown.length)}`;
    update(
      list,
      problem ? failure(problem) : shown.length ? shown.slice(0, listed).map(entry) : none,
      shown.length > listed &&
        h("button.link", { onclick: more }, t("Show more ({count} left)", { count: number(shown.length - listed) })),
    );
    if (cause === "chosen") list.firstChild.scrollIntoView({ block: "nearest" }); // on a phone it lies below the map
  }

  function entry({ finding, title, ends }) {
    const { id, history = [] } = finding;
    const reports = history.length ? history.flatMap((step) => step.reports) : [finding];
    const [enter, leave] = [() => map.point(spots.find((spot) => spot.finding.id === id)), () => map.point(null)];
    const where = ends?.length ? ends.map((end) => end?.place ?? "?").join(" – ") : placeOf(resultOf(finding));
    const isOne = reports.length === 1;
    return h(
      "article",
      { "data-key": id, "data-mark": finding.mark, onpointerenter: enter, onpointerleave: leave },
      h("h3", outLink(finding.url, title)),
      h(
        "p.meta",
        [finding.date, where].map((part) => part && h("bdi", part)),
      ),
      h("div.tags", tags(finding, false)),
      !isOne && h("details", h("summary", t("{reports} reports", { reports: reports.length })), history.map(step)),
      h(
        "div.row.marking",
        isOne && snapshotButton(name, id, filters.values.q, load),
        correctButton(name, finding, reports, load),
        markButtons(name, reports, load),
      ),
    );
  }

  function step({ stage, date, reports }) {
    const report = (one) =>
      h(
        "li",
        { "data-key": one.id, "data-mark": one.mark },
        outLink(one.url, one.title || one.url),
        h("p.meta", h("bdi", asWritten(one.published)), h("bdi", one.source || hostOf(one.url))),
        h("div.row.marking", snapshotButton(name, one.id, filters.values.q, load), markButtons(name, [one], load)),
      );
    return h("section.step", h("div.row", stageTag(stage), h("bdi.muted", date)), h("ul", reports.map(report)));
  }

  await load();
  return [
    filters.element,
    h(
      "div.row",
      h(
        "div.row.grow.summary",
        summary,
        hidden,
        newsButton(route, load, () => !spots.length),
      ),
      legend,
    ),
    downloads.element,
    h("div.atlas", map.element, h("aside", title, list)),
  ];
}
