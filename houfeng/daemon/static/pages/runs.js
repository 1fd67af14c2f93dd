// A job's runs, the checkpoints that it can be launched from, its schedule and its workers.

import { href } from "../core/address.js";
import * as api from "../core/api.js";
import { h, update } from "../core/dom.js";
import { dateTime, moment, number, size, startOf } from "../core/format.js";
import { t } from "../core/language.js";
import { form } from "../parts/form.js";
import { attempt, toast } from "../parts/notices.js";
import { act, ending } from "../parts/steering.js";
import { badge, card, field, table } from "../parts/widgets.js";

const HOUR = 3600;

export async function runsTab({ name, job, watch, signal }) {
  const [runs, checkpoints] = [h("div"), h("div")];
  const pages = [t("Pages"), ({ status }) => number(status.totals.pages), "number"];
  const bytes = [t("Size"), (copy) => size(copy.size), "number"];
  const listed = (columns, copies) =>
    copies.length ? table(columns, copies.toReversed(), (copy) => copy.name) : h("p.muted", t("None yet."));

  async function refresh() {
    const copies = await api.get(["jobs", name, "runs"]);
    const latest = copies.run_details.at(-1)?.name;
    const link = (run, tab, text) =>
      h("a", { href: href(["jobs", name, tab], { run: run === latest ? "" : run }) }, text);
    const isKept = (run) => copies.run_details.some((each) => each.name === run);
    const described = (run) => [
      h("div.row", link(run.name, "overview", startOf(run.name)), run.name === latest && h("span.tag", t("Latest"))),
      h("small.reason", h("code", run.name), " ", ending(run.status)),
    ];
    const launch = (checkpoint) =>
      job.actions.includes("launch") &&
      h("button", { onclick: attempt(() => act(job, "launch", checkpoint.name)) }, t("Launch from here"));
    const ofRuns = [
      [t("Run"), described, "lead"],
      [t("State"), (run) => badge(run.status.state)],
      pages,
      [t("Findings"), (run) => link(run.name, "findings", number(run.status.totals.relevant)), "number"],
      bytes,
      ["", (run) => copies.run_details.length > 1 && link(run.name, "changes", t("Compare")), "number"],
    ];
    const ofCheckpoints = [
      [t("Checkpoint"), (each) => [startOf(each.name), h("small.reason", h("code", each.name))], "lead"],
      [t("Run"), ({ run }) => (isKept(run) ? link(run, "overview", run) : (run ?? "–"))],
      pages,
      bytes,
      ["", launch, "number"],
    ];
    update(runs, listed(ofRuns, copies.run_details));
    update(checkpoints, listed(ofCheckpoints, copies.checkpoint_details));
  }

  watch((now) => (job = now));
  await refresh();
  api.repeat(signal, 1, refresh);
  return [
    card(t("Runs"), runs),
    card(t("Checkpoints"), checkpoints),
    card(t("Schedule"), scheduleForm(job, watch)),
    card(t("Processes"), workersForm(job)),
  ];
}

function scheduleForm({ name, schedule }, watch) {
  const hours = (seconds) => h("input", { type: "number", min: 0, step: "any", value: seconds / HOUR || "" });
  const [every, checkpoints] = [hours(schedule.every), hours(schedule.checkpoint_every)];
  const next = h("input", { type: "datetime-local", step: 1 });
  let shown = { typed: "" }; // the daemon's `iso` time, and how the field has it

  function showNext(iso) {
    next.value = iso ? dateTime(moment(iso)) : "";
    shown = { iso, typed: next.value };
  }

  async function save() {
    const seconds = { every: every.value * HOUR, checkpoint_every: checkpoints.value * HOUR };
    const time = next.value === shown.typed ? shown.iso : next.value && new Date(next.value);
    showNext((await api.put(["jobs", name, "schedule"], { next: time || null, ...seconds })).schedule.next);
    toast(t("Saved."));
  }

  showNext(schedule.next);
  watch((job) => job.schedule.next !== shown.iso && next.value === shown.typed && showNext(job.schedule.next));
  const fields = h(
    "div.pair",
    field(t("Next launch"), next, t("By this browser's clock. Left empty, it is one interval from now.")),
    field(t("Hours between launches"), every, t("Left empty, the job is launched only once.")),
    field(t("Hours between checkpoints"), checkpoints),
  );
  return form("form.stack", fields, h("button.primary", t("Save")), save);
}

function workersForm({ name, workers }) {
  const count = h("input", { type: "number", min: 1, max: 32, required: true, value: workers });
  const hint = t("Each is a process that crawls its share of the hosts. A running job is restarted.");
  return form("form.stack", field(t("Workers"), count, hint), h("button", t("Apply")), async () => {
    await api.put(["jobs", name, "workers"], { count: Number(count.value) });
    toast(t("Saved."));
  });
}
