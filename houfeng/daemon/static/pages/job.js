// The frame around a job's pages: its name, state, buttons and tabs.
// A tab gets the route, the job's `name`, the `job` as it was, and `watch(callback)` to hear how it is each second.

import { go, href } from "../core/address.js";
import * as api from "../core/api.js";
import { h, update, whenSized } from "../core/dom.js";
import { startOf } from "../core/format.js";
import { t } from "../core/language.js";
import { attempt, failure } from "../parts/notices.js";
import { act, explanation, stateBadge, steering } from "../parts/steering.js";
import { changesTab } from "./changes.js";
import { filesTab } from "./files.js";
import { findingsTab } from "./findings.js";
import { hostsTab } from "./hosts.js";
import { listsTab } from "./lists.js";
import { logTab } from "./log.js";
import { mapTab } from "./map.js";
import { orderTab } from "./order.js";
import { overviewTab } from "./overview.js";
import { quakeTab } from "./quake.js";
import { runsTab } from "./runs.js";
import { whyTab } from "./why.js";

export async function jobPage(route) {
  const tabs = [
    ["overview", t("Overview"), overviewTab],
    ["findings", t("Findings"), findingsTab],
    ["map", t("Map"), mapTab],
    ["quake", t("Earthquake"), quakeTab],
    ["hosts", t("Hosts"), hostsTab],
    ["why", t("Why?"), whyTab],
    ["log", t("Log"), logTab],
    ["files", t("Files"), filesTab],
    ["changes", t("Changes"), changesTab],
    ["order", t("Order"), orderTab],
    ["lists", t("Sources and words"), listsTab],
    ["runs", t("Runs"), runsTab],
  ];
  const [, name, asked] = route.path;
  const [current, , tab] = tabs.find(([id]) => id === asked) ?? tabs[0];
  const [header, nav] = [h("header.heading"), h("nav.tabs")];
  const [earlier, unapplied] = [h("div.notice.row.earlier"), h("div.notice.warn.row.unapplied")];
  const watchers = [];

  async function refresh() {
    const job = await api.get(["jobs", name]);
    const link = ([id, text]) =>
      h("a", { id: `tab-${id}`, href: href(["jobs", name, id]), "aria-current": id === current && "page" }, text);
    update(
      header,
      h(
        "div",
        h("div.row", h("h1", name), stateBadge(job)),
        h("p.explanation", { "data-state": job.state }, explanation(job)),
      ),
      steering(job, refresh),
    );
    update(
      nav,
      tabs.filter(([id]) => id !== "quake" || job.has_briefing || job.has_rounds || id === current).map(link),
    );
    [earlier.hidden, unapplied.hidden] = [!job.is_earlier, !job.unapplied.length];
    update(
      earlier,
      job.is_earlier && [
        h("span", t("This is an earlier run, launched at {time}.", { time: startOf(job.run) })),
        h("a", { href: href(["jobs", name, current], { run: "" }) }, t("Show the latest run")),
      ],
    );
    update(
      unapplied,
      job.unapplied.length > 0 &&
        h("span", t("This run does not follow the saved order in: {keys}", { keys: job.unapplied.join(", ") })),
      job.unapplied.length > 0 &&
        job.actions.includes("restart") &&
        h("button", { onclick: attempt(() => act(job, "restart").then(refresh)) }, t("Apply now")),
    );
    watchers.forEach((watcher) => watcher(job));
    return job;
  }

  const job = await refresh();
  const content = await tab({ ...route, name, job, watch: (watcher) => watchers.push(watcher) }).catch(failure);
  const leaveIfDeleted = (error) =>
    error.status === 404 && !route.signal.aborted ? go(["jobs"]) : console.warn(error);
  api.repeat(route.signal, 1, () => refresh().catch(leaveIfDeleted));
  whenSized(
    nav,
    route.signal,
    (width) => (nav.scrollLeft = nav.querySelector("[aria-current]").offsetLeft - width / 3),
  );
  return [header, earlier, unapplied, nav, content];
}
