// The fields of an earthquake: to start a response, and to correct one.

import { h } from "../core/dom.js";
import { dateTime, localOffset } from "../core/format.js";
import { t } from "../core/language.js";
import { field, select } from "./widgets.js";

const BEIJING = "+08:00";

/** Words with commas between them, in either script. */
export const wordsOf = (text) =>
  text
    .split(/[,，、;；\n]|(?<=\p{sc=Han})\s+/u)
    .map((word) => word.trim())
    .filter(Boolean);

/** The zone of an ISO time, as +08:00. */
export const zoneOf = (iso) => (iso.endsWith("Z") ? "+00:00" : iso.slice(-6));

/** `given` is an event as the API has it. `read()` gives one, or throws an error that says what is wrong. */
export function eventFields(given = {}) {
  const offset = localOffset(Date.now() / 1000);
  const own = (offset < 0 ? "-" : "+") + dateTime(Math.abs(offset), 0).slice(11, 16);
  const zone = given.time ? zoneOf(given.time) : BEIJING;
  const zones = [...new Set([BEIJING, zone, own, "+00:00"])].map((one) => [
    one,
    one === BEIJING ? t("Beijing time") : `UTC${one}`,
  ]);
  const text = (name, more) => h("input", { name, value: given[name], autocomplete: "off", maxlength: 200, ...more });
  const decimal = (name, label, placeholder) => field(label, text(name, { inputmode: "decimal", placeholder }));
  const element = h(
    "fieldset.stack",
    h(
      "div.fields",
      field(t("Origin time"), text("time", { type: "datetime-local", step: 1, value: given.time?.slice(0, 19) })),
      field(t("Time zone"), select({ name: "zone" }, zones, zone)),
      decimal("magnitude", t("Magnitude"), "6.2"),
    ),
    field(t("Epicentre"), text("place"), t("As the news names it, such as 甘肃省积石山县 or Hualien, Taiwan.")),
    h(
      "div.fields",
      decimal("depth", t("Depth (km)"), t("optional")),
      decimal("latitude", t("Latitude"), t("optional")),
      decimal("longitude", t("Longitude"), t("optional")),
    ),
    h(
      "div.pair",
      field(t("Other names of the place"), text("aliases", { value: given.aliases?.join(", "), maxlength: null })),
      field(t("Issuing unit"), text("issuer")),
    ),
  );

  function read() {
    const typed = (name) => element.elements[name].value.trim();
    const number = (name, label, low, high) => {
      const written = typed(name)
        .normalize("NFKC")
        .replace(/[,。]/, ".")
        .replace(/^M[sSwWL]?\s*|\s*(级|km|公里|千米|°|度)$/gi, "");
      if (!written) return null;
      if (Number(written) >= low && Number(written) <= high) return Number(written);
      throw new Error(t("{label} must be a number from {low} to {high}.", { label, low, high }));
    };
    if (!typed("time")) throw new Error(t("Give the day and time of the earthquake."));
    return {
      time: `${typed("time")}:00`.slice(0, 19) + typed("zone"),
      place: typed("place"),
      magnitude: number("magnitude", t("Magnitude"), 0, 10),
      depth: number("depth", t("Depth (km)"), -10, 1000),
      latitude: number("latitude", t("Latitude"), -90, 90),
      longitude: number("longitude", t("Longitude"), -180, 180),
      aliases: wordsOf(typed("aliases")),
      issuer: typed("issuer"),
    };
  }

  return { element, read };
}
