// A job's totals, and its rate and harvest over time.

import * as api from "../core/api.js";
import { h, update } from "../core/dom.js";
import { duration, number, percent, size } from "../core/format.js";
import { t } from "../core/language.js";
import { term } from "../core/terms.js";
import { chart } from "../parts/chart.js";
import { lossesCard } from "../parts/losses.js";
import { empty } from "../parts/notices.js";
import { rendersCard } from "../parts/renders.js";
import { isActive } from "../parts/steering.js";
import { card, choice, tile } from "../parts/widgets.js";

const SMOOTHING = 8; // points over which the rate and the harvest of late are taken
const BARS = 6;

export async function overviewTab({ name, job, watch, signal }) {
  const rate = chart(t("Rate"), { rate: t("Pages/s") }, signal);
  const harvest = chart(
    t("Harvest: the share of pages that are findings"),
    { overall: t("Overall"), lately: t("Lately") },
    signal,
    { format: percent },
  );
  const [tiles, losses, renders, breakdown] = [h("div.tiles"), h("div.losses"), h("div.renders"), h("div.pair")];
  const unlaunched = h("div.card", empty(t("Not launched yet"), t("Look over the order, then choose “Launch”.")));
  let span = isActive(job) || !job.run ? "recent" : "run";

  const plot = api.newest(
    () => api.get(["jobs", name, "history"], { span }),
    (points) => {
      for (const each of [rate, harvest]) each.show(points.map(smoothed));
    },
    console.warn,
  );
  const spans = choice(
    "span",
    [
      ["recent", t("Last five minutes")],
      ["run", t("Whole run")],
    ],
    span,
    (chosen) => {
      span = chosen;
      plot();
    },
  );
  const body = h(
    "div.stack",
    tiles,
    losses,
    h("div.row", spans),
    h("div.pair", rate.element, harvest.element),
    breakdown,
    renders,
  );

  function draw(now) {
    const { run, status } = now;
    const { totals } = status;
    [unlaunched.hidden, body.hidden] = [Boolean(run), !run];
    update(
      tiles,
      tile(t("Pages"), number(totals.pages), t("{count} succeeded", { count: number(totals.ok) })),
      tile(
        t("Findings"),
        number(totals.relevant),
        totals.pages > 0 && t("{share} of pages", { share: percent(totals.relevant / totals.pages) }),
      ),
      tile(t("Queued"), number(status.queued), t("{count} due later", { count: number(status.due) })),
      tile(t("Failures"), number(totals.failed), t("{count} disregarded", { count: number(totals.disregarded) })),
      tile(t("Downloaded"), size(totals.bytes), `${size(status.byte_rate)}/s`),
      tile(t("Running time"), duration(totals.seconds), status.alerts > 0 && t("Warnings: {alerts}", status)),
    );
    update(losses, lossesCard(now));
    update(
      breakdown,
      card(
        t("Status codes"),
        bars(Object.entries(totals.statuses).map(([code, count]) => [term("status", code), count])),
      ),
      card(t("Content types"), bars(Object.entries(totals.types).map(([type, [count]]) => [type, count]))),
    );
  }

  draw(job);
  watch(draw);
  const countRenders = async () => update(renders, await rendersCard(name));
  await Promise.all([plot(), countRenders()]);
  api.repeat(signal, 10, countRenders);
  api.repeat(signal, 1, plot);
  return [unlaunched, body];
}

function smoothed(point, index, points) {
  const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
  const share = (relevant, pages) => (pages > 0 ? Math.min(Math.max(relevant, 0) / pages, 1) : null);
  const lately = points.slice(Math.max(index - SMOOTHING, 0), index + 1);
  return {
    time: point.time,
    rate: mean(lately.map((each) => each.rate)),
    overall: share(point.relevant, point.pages),
    lately: share(point.relevant - lately[0].relevant, point.pages - lately[0].pages),
  };
}

function bars(counts) {
  const sorted = counts.sort((a, b) => b[1] - a[1]);
  const rest = sorted.splice(BARS).reduce((sum, [, count]) => sum + count, 0);
  const rows = rest ? [...sorted, [t("Others"), rest]] : sorted;
  const most = Math.max(...rows.map(([, count]) => count));
  return h(
    "div.bars",
    rows.map(([label, count]) => [
      h("bdi", { title: label }, label),
      h("span", h("i", { style: { width: `${(100 * count) / most}%` } })),
      h("b", number(count)),
    ]),
  );
}
