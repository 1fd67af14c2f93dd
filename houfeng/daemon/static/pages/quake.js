// An earthquake as its report.json tells it, with the officer's means to correct it.

import { href } from "../core/address.js";
import * as api from "../core/api.js";
import { fill, h, outLink } from "../core/dom.js";
import { asWritten, hostOf, moment, number, offsetOf } from "../core/format.js";
import { language, t } from "../core/language.js";
import { term } from "../core/terms.js";
import { chart } from "../parts/chart.js";
import { COUNTED, officer } from "../parts/corrections.js";
import { icon } from "../parts/icons.js";
import { empty } from "../parts/notices.js";
import { themeWords } from "../parts/theme-words.js";
import { timeline } from "../parts/timeline.js";
import { card, download, table, tile } from "../parts/widgets.js";

const CASUALTIES = ["dead", "injured", "missing"];
const SIGNS = { at_least: "≥ ", about: "≈ ", at_most: "≤ " };
const UPDATES = 8; // of the toll that are listed

export async function quakeTab({ name, signal }) {
  const file = (which, query) => api.url(["jobs", name, "briefing", which], query);
  const ifAny = (...path) =>
    api.get(["jobs", name, ...path]).catch((error) => (error.status === 404 ? null : Promise.reject(error)));
  const load = () => Promise.all([ifAny("quake"), ifAny("briefing", "report.json")]);
  const page = h("div.stack");
  const refresh = api.newest(load, show, console.warn);
  const desk = officer(name, refresh);
  let shown;

  function show([state, report]) {
    const gist = JSON.stringify([state, { ...report, rounds: null }]);
    if (gist === shown) return;
    shown = gist;
    if (!state) {
      const nothing = empty(t("No briefing yet"), t("A job whose order has an event writes one after each round."));
      return fill(page, h("div.card", nothing));
    }
    const waiting = empty(t("No briefing yet"), t("The first one is written when a report is found or a round ends."));
    fill(
      page,
      header(state.event, report, file, desk),
      state.warnings.map((each) => warning(each, name, () => desk.correctEvent(state.event))),
      report ? [keyFigures(report, desk), unverified(report, desk)] : h("div.card", waiting),
      desk.history(state),
      report && details(report, desk, signal),
    );
  }

  const first = await load();
  show(first);
  api.repeat(signal, 5, refresh);
  return [page, first[0] && themeWords(name, first[0].themes, refresh)];
}

const figure = (value, qualifier) => (SIGNS[qualifier] ?? "") + number(value);

/** Who gave it and when, with any buttons. */
function citation({ url, source, speaker, published, as_of: asOf, officer: decision }, ...buttons) {
  const reported = decision?.action === "pin_figure" ? "" : asWritten(published).slice(5);
  return h(
    "small.meta",
    speaker && speaker !== source && h("bdi", speaker),
    outLink(url, source || hostOf(url)),
    h("span", asOf ? t("As of {time}", { time: asWritten(asOf).slice(5) }) : reported),
    buttons,
  );
}

function header(event, report, file, desk) {
  const title = [event.place, event.magnitude && `M${event.magnitude.toFixed(1)}`].filter(Boolean).join(" ");
  const facts = [
    t("Struck {time}", { time: asWritten(event.time) }),
    report?.event.known_as?.length > 0 && t("In the news: {names}", { names: report.event.known_as.join(", ") }),
    report?.as_of && t("As of {time}", { time: asWritten(report.as_of) }),
    report && t("Reports: {articles}, distinct: {stories}, sources: {sources}", report.counts),
  ];
  const files = report && [
    h(
      "a.button.primary",
      { href: file("briefing.html", { inline: true }), target: "_blank" },
      icon("page"),
      t("Read the briefing"),
    ),
    download(file("briefing.docx"), "Word"),
    download(file("briefing.html"), "HTML"),
    download(file("report.json"), "JSON"),
    h("button", { onclick: () => desk.pin(event) }, t("Pin a figure")),
  ];
  return h(
    "div.heading",
    h(
      "div",
      h("h2.large", title),
      h(
        "p.meta",
        facts.map((fact) => fact && h("span", fact)),
      ),
    ),
    h("div.row", files, h("button", { onclick: () => desk.correctEvent(event) }, t("Correct the event"))),
  );
}

function warning({ code, text }, name, correct) {
  return h(
    `p.notice.${code === "sources_down" ? "warn" : "bad"}`,
    text[language],
    " ",
    code === "nothing_found"
      ? h("button.link", { onclick: correct }, t("Check the event"))
      : h("a", { href: href(["jobs", name, "lists"]) }, t("Check the sources")),
  );
}

/** A claim can be struck by its value, unless that is a sum that no report states. */
function strike(desk, field, claim) {
  const isStated = COUNTED.includes(field) && claim.basis !== "sum";
  return desk.strike({ ...claim, figures: isStated ? [{ field, value: claim.value }] : [] });
}

function keyFigures({ latest }, desk) {
  const marks = { pin_figure: t("Pinned by the officer"), confirm_figure: t("Confirmed by the officer") };
  const tiles = Object.entries(latest).map(([field, claim]) => {
    const extent = claim.basis === "sum" ? t("sum of regions") : claim.basis === "area" && claim.area;
    return tile(
      term("figure", field) + (extent ? ` (${extent})` : ""),
      h("span", { title: claim.quote }, figure(claim.value, claim.qualifier)),
      citation(claim, claim.officer ? h("span.tag.good", marks[claim.officer.action]) : strike(desk, field, claim)),
    );
  });
  return tiles.length ? h("div.tiles", tiles) : h("p.notice", t("No report gives a total of casualties yet."));
}

function unverified({ unverified: claims = [] }, desk) {
  const reasons = {
    jump: t("far above the figures so far"),
    hearsay: t("unofficial"),
    fall: t("lower, with no correction"),
    pinned: t("newer than the pinned figure"),
  };
  const told = (claim) =>
    h(
      "li",
      h("strong", `${term("figure", claim.field)} ${figure(claim.value, claim.qualifier)}`),
      " ",
      reasons[claim.reason] && h("span.tag.warn", reasons[claim.reason]),
      " ",
      h("bdi", claim.quote),
      citation(claim, desk.confirm(claim), strike(desk, claim.field, claim)),
    );
  return claims.length > 0 && card(t("Unverified figures"), h("ul.quotes.unverified", claims.map(told)));
}

function details(report, desk, signal) {
  const themes = [...report.tracked, ...report.themes, ...report.new_words.slice(0, 5)].filter(
    (theme) => theme.spans.length,
  );
  const updates = report.toll.slice(-UPDATES).map((point) => [asWritten(point.published), point]);
  const regions = Object.entries(report.regions).map(([region, points]) => [
    region,
    points.findLast((point) => point.dead !== null) ?? points.at(-1),
  ]);
  const disputes = report.disagreements.map((each) => disagreement(each, desk));
  return [
    tollCharts(report, signal),
    updates.length > 0 && card(t("The latest updates"), tollTable(t("Reported"), updates.toReversed(), desk)),
    regions.length > 0 && card(t("By region"), tollTable(t("Region"), regions, desk)),
    disputes.length > 0 && card(t("Where sources disagree"), h("ul.quotes", disputes)),
    quotations(report, desk),
    themes.length > 0 && card(t("Themes over time"), timeline(themes, report.growth)),
  ];
}

/** One chart each: the injured may outnumber the dead a hundredfold. */
function tollCharts({ toll, event }, signal) {
  const times = toll.map((point) => moment(point.published));
  const [first, last] = [Math.min(moment(event.time), ...times), Math.max(...times)];
  const options = {
    steps: true,
    offset: offsetOf(event.time),
    range: [first, last + Math.max((last - first) / 15, 600)],
  };
  const charts = CASUALTIES.map((field) => {
    const points = toll
      .filter((point) => point[field] !== null)
      .map((point) => ({ ...point, time: moment(point.published) }));
    if (!points.length) return null;
    const drawn = chart(term("figure", field), { [field]: t("As reported") }, signal, options);
    drawn.show(points.sort((a, b) => a.time - b.time));
    return drawn.element;
  });
  return charts.some(Boolean) && h("div.pair.toll", charts);
}

function tollTable(title, rows, desk) {
  const count = (field) => [
    term("figure", field),
    ([, point]) => point[field] !== null && figure(point[field], point.qualifiers[field]),
    "number",
  ];
  const told = ([, point]) => {
    const stated = CASUALTIES.filter((field) => point[field] !== null && point.basis !== "sum");
    const figures = stated.map((field) => ({ field, value: point[field] }));
    return [
      h("bdi", point.quote),
      point.basis === "sum" && h("span.tag", t("sum of regions")),
      citation(point, point.quote && desk.strike({ ...point, figures })),
    ];
  };
  return table(
    [
      [title, ([label]) => h("strong", label), "time first"],
      ...CASUALTIES.map(count),
      [t("As reported"), told, "lead"],
    ],
    rows,
  );
}

function disagreement({ field, claims }, desk) {
  const told = (claim, index) =>
    h(
      "p",
      h("strong", `${term("figure", field)} ${figure(claim.value, claim.qualifier)}`),
      index === 0 && h("span.tag", t("followed")),
      " ",
      h("bdi", claim.quote),
      citation(claim, strike(desk, field, claim)),
    );
  return h("li", claims.map(told));
}

/** Every sentence that the briefing quotes, so that each can be struck. */
function quotations({ summary, facts = [], rumours = [], concerns = [] }, desk) {
  const quoted = (each, label) =>
    each?.text &&
    h(
      "li",
      label && [h("span.tag", label), " "],
      h("bdi", each.text, each.cut && "……"),
      citation(each, desk.strike(each)),
    );
  const sections = [
    [
      t("Damage and response"),
      [...new Map(facts.map((each) => [each.text, each])).values()].map((each) => quoted(each)),
    ],
    ...summary.map((section) => [section.title, section.sentences.map((each) => quoted(each))]),
    [t("Rumours"), rumours.flatMap((each) => [quoted(each.claim, t("Rumour")), quoted(each.rebuttal, t("Rebuttal"))])],
    [t("Main concerns"), concerns.map((each) => quoted(each.page, each.label))],
  ].filter(([, items]) => items.some(Boolean));
  const cards = sections.map(([title, items]) => card(title, h("ul.quotes", items)));
  return cards.length > 0 && h("div.pair", cards);
}
