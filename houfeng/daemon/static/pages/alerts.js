// The earthquake feeds that the daemon watches, the jobs that they started, and its webhooks.

import { href } from "../core/address.js";
import * as api from "../core/api.js";
import { h, update } from "../core/dom.js";
import { dateTime, moment, number } from "../core/format.js";
import { language, t } from "../core/language.js";
import { sentence } from "../core/sentences.js";
import { term } from "../core/terms.js";
import { icon } from "../parts/icons.js";
import { attempt, toast } from "../parts/notices.js";
import { badge, card, heading, table } from "../parts/widgets.js";

export async function alertsPage({ signal }) {
  const page = h("div.stack");
  const start = h("a.button.primary", icon("plus"), t("Start a response"));
  const services = { wecom: t("WeCom"), dingtalk: t("DingTalk"), feishu: t("Feishu"), slack: "Slack", json: "JSON" };
  const fault = (error) => error && h("p.notice.bad", sentence(error));
  const named = (text, error) => [h("bdi", text), fault(error)];
  const section = (title, rows, columns) =>
    card(title, rows.length ? table(columns, rows) : h("p.muted", t("None yet.")));

  const place = ({ quake, headline, error, state, reason, warnings }) => [
    named(headline?.event.place ?? quake.place, error || (state === "failed" && reason)),
    warnings.map(({ code, text }) => h(`p.notice.${code === "sources_down" ? "warn" : "bad"}`, text[language])),
  ];
  const absent = { deleted: t("Deleted"), waiting: t("Not started") };
  const job = (one) => (absent[one.state] ? one.job : h("a", { href: href(["jobs", one.job, "quake"]) }, one.job));

  async function test(at) {
    await api.post(["alerts", "webhooks", at, "test"]);
    toast(t("A test message is on its way."));
    await refresh();
  }

  async function refresh() {
    const { feeds, quakes, webhooks } = await api.get(["alerts"]);
    start.href = href(["new"], { template: "quake", copy: feeds[0]?.template });
    update(
      page,
      section(t("Earthquakes that started a job"), quakes.filter((one) => one.state).toReversed(), [
        [t("Place"), place, "lead"],
        [
          term("figure", "magnitude"),
          (one) => (one.headline?.event.magnitude ?? one.quake.magnitude).toFixed(1),
          "number",
        ],
        [term("figure", "dead"), ({ headline }) => number(headline?.latest.dead?.value), "number"],
        [t("Time"), ({ quake }) => dateTime(moment(quake.time)), "time"],
        [t("Job"), job, "time"],
        [t("State"), ({ state }) => (absent[state] ? h("span.badge", absent[state]) : badge(state))],
      ]),
      section(t("Feeds"), feeds, [
        [t("URL"), (feed) => named(feed.name, feed.error), "lead"],
        [t("Last read"), (feed) => feed.read && dateTime(feed.read), "time"],
      ]),
      section(t("Webhooks"), webhooks, [
        [t("URL"), (hook) => [h("span.tag", services[hook.format]), " ", named(hook.name, hook.error)], "lead"],
        [t("Waiting"), (hook) => number(hook.waiting), "number"],
        [t("Delivered"), (hook) => number(hook.delivered), "number"],
        [t("Dropped"), (hook) => number(hook.dropped), "number"],
        [
          t("Actions"),
          (hook) => h("button.link", { onclick: attempt(() => test(webhooks.indexOf(hook))) }, t("Send a test")),
          "first",
        ],
      ]),
    );
  }

  await refresh();
  api.repeat(signal, 3, refresh);
  return [heading(t("Alerts"), t("Feeds and webhooks are set in daemon.yaml, in the jobs folder."), start), page];
}
