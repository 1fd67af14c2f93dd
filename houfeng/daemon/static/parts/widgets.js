// Small pieces that many pages use.

import { h } from "../core/dom.js";
import { term } from "../core/terms.js";
import { icon } from "./icons.js";

export const badge = (state) => h("span.badge", { "data-state": state }, term("state", state));
export const card = (title, ...content) => h("section.card", h("h2", title), content);
export const tile = (name, value, note) => h("div.tile", h("span", name), h("strong", value), h("small", note));
export const download = (href, text) => h("a.button", { href, download: true }, icon("download"), text);
export const heading = (title, note, ...more) =>
  h("header.heading", h("div", h("h1", title), note && h("p.muted", note)), more);

export function field(label, control, hint) {
  return h("div.field", h("label", h("span", label), control), hint && h("small", hint));
}

/** `options` are [value, text] pairs. */
export function select(attributes, options, chosen) {
  return h(
    "select",
    attributes,
    options.map(([value, text]) => h("option", { value, selected: value === chosen }, text)),
  );
}

/** A row of radio buttons that looks like one switch. */
export function choice(name, options, chosen, onChoose) {
  const radio = (value) =>
    h("input", { type: "radio", name, checked: value === chosen, onchange: () => onChoose(value) });
  return h(
    "div.choice",
    { role: "radiogroup" },
    options.map(([value, text]) => h("label", radio(value), h("span", text))),
  );
}

/** A column is [title, cell(row), classes]. On a narrow screen each row becomes a block, with the titles as labels. */
export function table(columns, rows, key = () => null) {
  const cells = (row) =>
    columns.map(([title, cell, classes]) => h("td", { class: classes, "data-title": title }, cell(row)));
  return h(
    "table",
    h(
      "thead",
      h(
        "tr",
        columns.map(([title, , classes]) => h("th", { class: classes, scope: "col" }, title)),
      ),
    ),
    h(
      "tbody",
      rows.map((row) => h("tr", { "data-key": key(row) }, cells(row))),
    ),
  );
}

/** The function that it gives has a `cancel()`. */
export function debounce(work, seconds) {
  let timer;
  const cancel = () => clearTimeout(timer);
  const soon = () => {
    cancel();
    timer = setTimeout(work, seconds * 1000);
  };
  return Object.assign(soon, { cancel });
}
