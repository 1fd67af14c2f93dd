// Numbers, sizes and times as text. A moment is in seconds since the epoch.

import { t } from "./language.js";

const PLAIN = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });
const SMALL = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });

export const number = (value) => (value == null ? "–" : (value < 1 ? SMALL : PLAIN).format(value));
export const percent = (share) => `${PLAIN.format(share * 100)}%`;
export const moment = (iso) => Date.parse(iso) / 1000;

export function size(bytes) {
  const step = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), 4);
  return `${PLAIN.format(bytes / 1000 ** step)} ${["B", "kB", "MB", "GB", "TB"][step]}`;
}

export function duration(seconds) {
  const s = Math.max(Math.round(seconds), 0);
  const [d, h, m] = [s / 86400, (s / 3600) % 24, (s / 60) % 60].map(Math.floor);
  if (d) return t("{d} d {h} h", { d, h });
  if (h) return t("{h} h {m} min", { h, m });
  return m ? t("{m} min {s} s", { m, s: s % 60 }) : t("{s} s", { s });
}

/** Seconds by which the browser's clock is ahead of UTC. */
export const localOffset = (when) => -60 * new Date(when * 1000).getTimezoneOffset();

/** Seconds by which the zone of an ISO time is ahead of UTC. */
export const offsetOf = (iso) => moment(`${iso.slice(0, 19)}Z`) - Math.floor(moment(iso));

/** 2031-03-02 09:00:00, by the browser's clock unless an offset is given. */
export function dateTime(when, offset = localOffset(when)) {
  return new Date((when + offset) * 1000).toISOString().slice(0, 19).replace("T", " ");
}

/** When a run or checkpoint was made, by the 14 digits that end its name. A name without them is given as it is. */
export function startOf(name) {
  const digits = name.match(/(\d{4})(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)$/);
  const when = digits && moment(`${digits.slice(1, 4).join("-")}T${digits.slice(4).join(":")}Z`);
  return when ? dateTime(when) : name;
}

/** An ISO day or time to the minute, left in its source's own zone. */
export const asWritten = (iso) => (iso ?? "").slice(0, 16).replace("T", " ");

/** "09:00:30 (in 30 s)", with the day if that is far off. */
export function upcoming(when) {
  const wait = when - Date.now() / 1000;
  const time = dateTime(when).slice(wait < 6 * 3600 ? 11 : 0);
  return wait < 1 ? time : t("{time} (in {wait})", { time, wait: duration(wait) });
}

export const hostOf = (url) => (URL.canParse(url) ? new URL(url).host : "");
