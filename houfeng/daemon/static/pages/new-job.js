// Makes a job from a template or from another job. One that follows an earthquake gets its event from a form.

import { go, href } from "../core/address.js";
import * as api from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { sentence } from "../core/sentences.js";
import { term } from "../core/terms.js";
import { eventFields, wordsOf } from "../parts/event-form.js";
import { form } from "../parts/form.js";
import { toast } from "../parts/notices.js";
import { field, heading, select } from "../parts/widgets.js";

const WITH_KEYWORDS = ["best-first", "adaptive"];

export async function newJobPage({ query }) {
  const [templates, jobs] = await Promise.all([api.get(["templates"]), api.get(["jobs"])]);
  const chosen = templates.find(({ name }) => name === query.template) ?? templates[0];
  const isResponse = query.template === "quake";
  const option = ({ name, description }) =>
    h(
      "label.template",
      h("input", { type: "radio", name: "template", value: name, checked: name === chosen.name }),
      h("strong", term("template", name)),
      h("small", sentence(description)),
    );
  const originals = [["", t("No: use a template")], ...jobs.map((job) => [job.name, job.name])];
  const name = h("input", { name: "name", maxlength: 60, autocomplete: "off" });
  const keywords = field(
    t("Keywords"),
    h("input", { name: "keywords" }),
    t("Chinese or English, with commas between them. Empty keeps the template's."),
  );
  const choices = h("div.templates", { role: "radiogroup", "aria-label": t("Template") }, templates.map(option));
  const fromTemplate = h(
    "fieldset.stack",
    field(
      t("Your contact"),
      h("input", { name: "contact", required: true, value: localStorage.contact, placeholder: "ops@example.org" }),
      t("An e-mail address or a URL. It goes in the user agent, so that site owners can reach you."),
    ),
    field(
      t("Seeds"),
      h("textarea", { name: "seeds", rows: 4, spellcheck: "false", placeholder: "https://news.example.cn/" }),
      t("One URL a line. Empty keeps the template's sites."),
    ),
    keywords,
  );
  const event = eventFields();
  const [only, launch] = [h("button", t("Create")), h("button.primary", t("Create and launch"))];
  const element = form(
    "form.card.stack",
    [
      h(
        "div.pair",
        field(t("Name"), name),
        jobs.length > 0 && field(t("Copy a job"), select({ name: "copy" }, originals, query.copy)),
      ),
      choices,
      event.element,
      fromTemplate,
    ],
    [h("a.button", { href: href(["jobs"]) }, t("Cancel")), only, launch],
    create,
  );
  const withEvent = new Map(); // by job: whether its order has one

  async function adapt() {
    const [template, copy] = [element.elements.template.value, element.elements.copy?.value];
    fromTemplate.hidden = fromTemplate.disabled = Boolean(copy);
    choices.hidden = Boolean(copy) || isResponse;
    keywords.hidden = !WITH_KEYWORDS.includes(template);
    if (copy && !withEvent.has(copy)) {
      withEvent.set(copy, await api.get(["jobs", copy, "quake"]).then(Boolean, () => false));
      return adapt();
    }
    const isQuake = copy ? withEvent.get(copy) : template === "quake";
    event.element.hidden = event.element.disabled = launch.hidden = !isQuake;
    only.classList.toggle("primary", !isQuake);
    name.required = !isQuake;
    name.placeholder = isQuake ? t("optional") : "sichuan-roads";
  }

  async function create(given, button) {
    const { copy, template, contact } = given;
    const source = copy
      ? { copy }
      : {
          template,
          contact: /^[^:/]+@/.test(contact) ? `mailto:${contact}` : contact,
          seeds: given.seeds.split("\n"),
          keywords: keywords.hidden ? [] : wordsOf(given.keywords),
        };
    const quake = event.element.hidden ? null : event.read();
    const job = given.name || `quake-${quake.time.slice(0, 16).replace(/[-:]/g, "").replace("T", "-")}`;
    await api.post(["jobs"], { name: job, ...source, event: quake });
    if (contact) localStorage.contact = contact;
    const refused = (error) => toast(sentence(error.message), "bad");
    const hasStarted =
      button === launch && (await api.post(["jobs", job, "actions"], { action: "start" }).catch(refused));
    go(["jobs", job, hasStarted ? "quake" : "order"]);
  }

  element.onchange = adapt;
  await adapt();
  const title = isResponse ? t("Start a response") : t("New job");
  return h("div.narrow.stack", heading(title, t("Nothing is fetched until you launch it.")), element);
}
