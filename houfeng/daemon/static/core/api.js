// The daemon's JSON API. A path is a list of steps under /api/.

import { encode } from "./address.js";
import { t } from "./language.js";

/** Hears "lost" and "found". */
export const connection = new EventTarget();

/** A file of the console. The address is spelt out, as `fetch` refuses one that was typed with a password in it. */
export const locate = (path) => new URL(path, location.origin + location.pathname).href;
export const url = (path, query) => locate(`api/${encode(path, query)}`);

/** A file in a job's folder. */
export const file = (job, path) => locate(encode(["engine", "job", job, "jobdir", ...path.split("/")]));

export const get = (path, query) => call("GET", url(path, query));
export const post = (path, body) => call("POST", url(path), body);
export const put = (path, body) => call("PUT", url(path), body);
export const remove = (path) => call("DELETE", url(path));

/** A refusal is thrown as an Error with the reply's `status` and `problems`. */
async function call(method, address, body) {
  const headers = body && { "Content-Type": "application/json" };
  const reply = await fetch(address, { method, headers, body: JSON.stringify(body) }).catch(() => null);
  connection.dispatchEvent(new Event(reply ? "found" : "lost"));
  if (!reply) throw new Error(t("The daemon does not answer."));
  if (reply.ok) return reply.status === 204 ? null : reply.json();
  const { error, problems } = await reply.json().catch(() => ({ error: `${reply.status} ${reply.statusText}` }));
  throw Object.assign(new Error(error), { status: reply.status, problems });
}

/** Runs `step` again and again until the signal ends, resting while the tab is hidden. A failed step is passed over. */
export async function repeat(signal, seconds, step) {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
    if (signal.aborted) return;
    if (!document.hidden) await step().catch(console.warn);
  }
}

/** A function that asks and then shows the answer, unless it was called again in the meantime. */
export function newest(ask, show, fail) {
  let calls = 0;
  return async (...given) => {
    const call = ++calls;
    const [handle, outcome] = await ask(...given).then(
      (answer) => [show, answer],
      (error) => [fail, error],
    );
    if (call === calls) handle(outcome);
  };
}
