// The duty officer's decisions: the buttons and dialogs that make them, and the list in which they are undone.

import * as api from "../core/api.js";
import { h, outLink } from "../core/dom.js";
import { dateTime, moment, number } from "../core/format.js";
import { t } from "../core/language.js";
import { term } from "../core/terms.js";
import { eventFields, zoneOf } from "./event-form.js";
import { formDialog } from "./form.js";
import { attempt, toast } from "./notices.js";
import { card, field, select } from "./widgets.js";

export const COUNTED = ["dead", "injured", "missing", "collapsed", "relocated"];

const named = ({ field: kind, value }) => `${term("figure", kind)} ${number(value)}`;
const link = (text, onclick) => h("button.link", { onclick }, text);

/** The buttons for a job. `refresh` is awaited after each change. */
export function officer(name, refresh) {
  const job = ["jobs", name];

  async function change(request) {
    await request;
    await refresh();
    toast(t("The briefing is updated."));
  }

  /** `decide(values)` gives the correction. */
  function ask(title, content, verb, decide) {
    const signature = h(
      "div.fields",
      field(t("Your name"), h("input", { name: "by", value: localStorage.officer, maxlength: 100 })),
      field(t("Reason"), h("input", { name: "note", maxlength: 500, autocomplete: "off", placeholder: t("optional") })),
    );
    formDialog(title, [content, signature], verb, async (values) => {
      await change(api.post([...job, "corrections"], { ...decide(values), by: values.by, note: values.note }));
      localStorage.officer = values.by;
    });
  }

  /** Offers each of the `figures`, the sentence `text`, and the report at `url`, as far as they are given. */
  function strike({ figures = [], text, url, quote }) {
    const options = [
      ...figures.map((one) => [
        t("The figure “{figure}”, in every report", { figure: named(one) }),
        { action: "strike_figure", field: one.field, value: one.value },
      ]),
      text && [t("This sentence"), { action: "strike_sentence", text }],
      url && [t("The whole report, with its copies"), { action: "strike_report", url }],
    ].filter(Boolean);
    const radio = ([label], at) =>
      h("label.option", h("input", { type: "radio", name: "what", value: at, checked: at === 0 }), label);
    const open = () =>
      ask(
        t("Strike from the briefing"),
        [h("blockquote", h("bdi", text ?? quote)), h("div", { role: "radiogroup" }, options.map(radio))],
        t("Strike"),
        ({ what }) => options[what][1],
      );
    return options.length > 0 && link(t("Strike"), open);
  }

  const confirm = (one) =>
    link(t("Confirm"), () =>
      ask(
        t("Confirm {figure}", { figure: named(one) }),
        [h("blockquote", h("bdi", one.quote)), h("p.muted", t("It will count. Later reports may still replace it."))],
        t("Confirm"),
        () => ({ action: "confirm_figure", field: one.field, value: one.value }),
      ),
    );

  function pin(event) {
    const kinds = COUNTED.map((kind) => [kind, term("figure", kind)]);
    const content = [
      h("p.muted", t("It stays the headline, whatever is reported, until you undo it.")),
      h(
        "div.fields",
        field(t("Figure"), select({ name: "field" }, kinds)),
        field(t("Number"), h("input", { name: "value", inputmode: "numeric", autocomplete: "off" })),
        field(t("Counted at"), h("input", { name: "as_of", type: "datetime-local" }), `UTC${zoneOf(event.time)}`),
      ),
      field(t("Source"), h("input", { name: "source", maxlength: 200 }), t("Who gave it, such as the command post.")),
    ];
    ask(t("Pin a figure"), content, t("Pin"), (values) => {
      const digits = values.value.normalize("NFKC").replace(/,(?=\d{3})|\s|人$/g, "");
      if (!/^\d{1,9}$/.test(digits)) throw new Error(t("Give a whole number."));
      if (!values.source) throw new Error(t("Name the source of the figure."));
      const asOf = values.as_of ? `${values.as_of}:00${zoneOf(event.time)}` : null;
      return { action: "pin_figure", field: values.field, value: Number(digits), source: values.source, as_of: asOf };
    });
  }

  function correctEvent(event) {
    const fields = eventFields(event);
    const note = h("p.muted", t("All that the job has fetched is judged again. A job that has ended is resumed."));
    formDialog(t("Correct the event"), [note, fields.element], t("Save"), async () =>
      change(api.put([...job, "event"], fields.read())),
    );
  }

  function history({ corrections, wrong }) {
    const undo = (request) =>
      link(
        t("Undo"),
        attempt(() => change(request())),
      );
    const decided = (one) =>
      h(
        "li",
        h(one.undone ? "s" : "span", wording(one)),
        h(
          "small.meta",
          [dateTime(moment(one.made)), one.by, one.note].map((part) => part && h("bdi", part)),
          one.undone ? h("span", t("undone")) : undo(() => api.remove([...job, "corrections", one.id])),
        ),
      );
    const marked = ({ id, url, title }) =>
      h(
        "li",
        h("span", t("Marked Wrong:"), " ", outLink(url, title)),
        h(
          "small.meta",
          undo(() => api.put([...job, "findings", id, "label"], { right: null })),
        ),
      );
    const items = [...corrections.toReversed().map(decided), ...wrong.map(marked)];
    return items.length > 0 && card(t("Corrections"), h("ul.quotes.corrections", items));
  }

  return { strike, confirm, pin, correctEvent, history };
}

function wording(one) {
  const words = {
    strike_report: () => [t("Struck the report:"), " ", outLink(one.url, one.url)],
    strike_figure: () => [t("Struck the figure:"), " ", named(one), " ", one.url && outLink(one.url, one.url)],
    confirm_figure: () => [t("Confirmed:"), " ", named(one)],
    pin_figure: () => [t("Pinned:"), " ", named(one), " · ", h("bdi", one.source)],
    strike_sentence: () => [t("Struck the sentence:"), " ", h("bdi", one.text)],
  };
  return words[one.action]();
}
