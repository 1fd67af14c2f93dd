// What the console tells the user: failures, empty pages, passing messages and questions.

import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { sentence } from "../core/sentences.js";
import { icon } from "./icons.js";

export const failure = (error) => h("p.notice.bad", { role: "alert" }, sentence(error.message));
export const empty = (title, ...more) =>
  h(
    "div.empty",
    h("strong", title),
    more.map((part) => part && h("p", part)),
  );

export function toast(text, tone = "good") {
  const element = h(`p.notice.${tone}`, { onclick: () => element.remove() }, text);
  document.getElementById("toasts").append(element);
  setTimeout(() => element.remove(), tone === "good" ? 3000 : 12000);
}

/** An event handler that shows its failure. It ignores a press while it works, and the second of a double click. */
export function attempt(work) {
  return async (event) => {
    const control = event.currentTarget;
    event.preventDefault();
    if (control.isWorking || event.detail > 1) return;
    control.isWorking = true;
    try {
      await work(event);
    } catch (error) {
      toast(sentence(error.message), "bad");
    } finally {
      control.isWorking = false;
    }
  };
}

/** A modal dialog, which goes when it is closed or the page is left. */
export function dialog(kind, title, ...content) {
  const close = () => element.close();
  const element = h(
    `dialog.${kind}`,
    { "aria-label": title },
    h(
      "div",
      h("header", h("h2", h("bdi", title)), h("button.quiet", { title: t("Close"), onclick: close }, icon("cross"))),
      content,
    ),
  );
  element.addEventListener("click", (event) => event.target === element && close()); // on the backdrop
  addEventListener("hashchange", close);
  element.addEventListener("close", () => {
    removeEventListener("hashchange", close);
    element.remove();
  });
  document.body.append(element);
  element.showModal();
  return element;
}

/** Resolves to whether the user agreed. */
export function confirm(question, detail, verb) {
  const buttons = [h("button", { autofocus: true }, t("Cancel")), h("button.danger", { value: "yes" }, verb)];
  const element = dialog("question", question, h("p", detail), h("form.row.end", { method: "dialog" }, buttons));
  return new Promise((resolve) => element.addEventListener("close", () => resolve(element.returnValue === "yes")));
}
