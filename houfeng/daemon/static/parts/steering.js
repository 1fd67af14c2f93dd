// The buttons that steer a job, and what a job says of its state.

import { go } from "../core/address.js";
import * as api from "../core/api.js";
import { h } from "../core/dom.js";
import { number, upcoming } from "../core/format.js";
import { t } from "../core/language.js";
import { reasoning, sentence } from "../core/sentences.js";
import { hasDrafts, forgetDrafts } from "./drafts.js";
import { icon } from "./icons.js";
import { attempt, confirm, toast } from "./notices.js";
import { badge } from "./widgets.js";

const ENDED = ["new", "stopped", "finished", "failed"];
const BREATH = 3; // seconds: a shorter wait between two fetches is not worth explaining

export const isActive = (job) => !ENDED.includes(job.state);
export const stateBadge = (job) => badge(job.profile ? "profile" : job.state);

/** A status's reason. Runs of release 0.1 have only its text. */
export const ending = (status) => (status.cause ? reasoning(status.cause) : sentence(status.reason));

/** Why a job is idle, paused or over, and until when. */
export function explanation({ state, status, schedule, is_earlier: isEarlier }) {
  const isBusy =
    state === "running" &&
    (!status.reason || (status.rate > 0 && status.idle_until && status.idle_until - status.updated < BREATH));
  if (isBusy) return t("Fetching {rate} pages/s", { rate: number(status.rate) });
  const until = status.idle_until && t("next fetch at {when}", { when: upcoming(status.idle_until) });
  const next =
    !isEarlier && schedule.next && t("next launch at {when}", { when: upcoming(Date.parse(schedule.next) / 1000) });
  return [ending(status), until, next].filter(Boolean).join(" · ");
}

/** The actions that apply now. `refresh` is awaited after each. `brief` gives icons alone, for a list. */
export function steering(job, refresh, brief = false) {
  const actions = {
    start: ["start", job.state === "new" ? t("Launch") : t("Continue")],
    continue: ["start", t("Continue")],
    resume: ["start", t("Resume")],
    launch: ["again", t("Launch again")],
    pause: ["pause", t("Pause")],
    stop: ["stop", t("Stop")],
    checkpoint: ["flag", t("Checkpoint")],
  };
  const button = (action, picture, text, work) => {
    const attributes = { "data-key": action, class: picture === "start" && !brief && "primary", title: brief && text };
    return h("button", { ...attributes, onclick: attempt(work) }, icon(picture), !brief && text);
  };
  const offered = Object.keys(actions).filter((action) => job.actions.includes(action));
  return h(
    "div.row.steering",
    offered.map((action) => button(action, ...actions[action], () => act(job, action).then(refresh))),
    !isActive(job) &&
      !job.is_earlier &&
      button("delete", "bin", t("Delete"), async () => (await destroy(job)) && (brief ? refresh() : go(["jobs"]))),
  );
}

export async function act(job, action, checkpoint) {
  const verbs = { launch: t("Launch"), continue: t("Continue"), resume: t("Resume"), restart: t("Apply now") };
  verbs.start = job.state === "new" ? verbs.launch : verbs.continue;
  if (action in verbs && hasDrafts(job.name)) {
    const detail = t("The job would run as it was last saved.");
    if (!(await confirm(t("This job has unsaved changes"), detail, verbs[action]))) return;
  }
  if (action === "launch") {
    const detail = t("The console will show the new run. The last one stays on the Runs tab.");
    if (!(await confirm(t("Begin a new run of {name}?", job), detail, t("Launch")))) return;
  }
  await api.post(["jobs", job.name, "actions"], { action, checkpoint });
  if (action === "checkpoint") toast(t("Checkpoint taken."));
}

async function destroy(job) {
  const detail = t("Its order, archives, findings and labels will be deleted for good.");
  if (!(await confirm(t("Delete {name}?", job), detail, t("Delete")))) return false;
  await api.remove(["jobs", job.name]);
  forgetDrafts(job.name);
  return true;
}
