// The frontier: each host's queue, what it waits for, and until when.

import { href } from "../core/address.js";
import * as api from "../core/api.js";
import { h, update } from "../core/dom.js";
import { duration, number, upcoming } from "../core/format.js";
import { t } from "../core/language.js";
import { reasoning } from "../core/sentences.js";
import { term } from "../core/terms.js";
import { empty } from "../parts/notices.js";
import { isActive } from "../parts/steering.js";
import { badge, table, tile } from "../parts/widgets.js";

const LIMIT = 200;

function waitsFor({ cause, delay }) {
  const isDelay = ["politeness", "crawl-delay"].includes(cause?.code) && delay >= 1;
  return (
    cause && [reasoning(cause), isDelay && h("small.note", t("{delay} after each fetch", { delay: duration(delay) }))]
  );
}

export async function hostsTab({ name, job, watch, signal }) {
  const [tiles, list] = [h("div.tiles"), h("div.card.flush")];
  const meanings = {
    lent: t("A request is under way"),
    ready: t("May be fetched now"),
    snoozed: t("Resting between fetches"),
    retired: t("Over quota, or given up"),
  };
  const columns = [
    [
      t("Host"),
      (host) => [
        h("strong", host.host),
        host.next && h("a.reason", { href: href(["jobs", name, "why"], { url: host.next }) }, host.next),
      ],
      "lead",
    ],
    [t("State"), (host) => badge(host.state)],
    [t("Queued"), (host) => number(host.queued), "number"],
    [t("Pages"), (host) => number(host.pages), "number"],
    [t("Waits for"), waitsFor, "text advice"],
    [t("Until"), (host) => host.until && upcoming(host.until), "time"],
  ];

  const version = () => (isActive(job) ? null : `${job.run} ${job.status.updated}`);
  let shown; // the version of a run that has ended, whose hosts stay as they are

  async function refresh() {
    const asked = version();
    if (asked && asked === shown) return;
    const hosts = await api.get(["jobs", name, "hosts"], { limit: LIMIT });
    shown = asked;
    const none = empty(job.run ? t("No host has URLs queued.") : t("Not launched yet"));
    tiles.hidden = !isActive(job);
    update(
      tiles,
      Object.entries(meanings).map(([state, meaning]) =>
        tile(term("state", state), number(job.status.hosts[state]), meaning),
      ),
    );
    update(
      list,
      hosts.length ? table(columns, hosts, (host) => host.host) : none,
      hosts.length === LIMIT && h("p.footnote", t("The first {count} are shown.", { count: LIMIT })),
    );
  }

  watch((now) => (job = now));
  await refresh();
  api.repeat(signal, 1, refresh);
  return [tiles, list];
}
