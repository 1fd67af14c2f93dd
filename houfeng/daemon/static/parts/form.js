// Forms that say what went wrong beside their buttons, and keep what was typed.

import { fill, h } from "../core/dom.js";
import { t } from "../core/language.js";
import { attempt, dialog, failure } from "./notices.js";

/** `submit(values, button)` gets the trimmed fields by name. The buttons rest while it works. */
export function form(selector, content, buttons, submit) {
  const [problem, row] = [h("div.problem"), h("fieldset.row.end", buttons)];
  const element = h(selector, { onsubmit: attempt(send) }, content, problem, row);

  async function send({ submitter }) {
    const values = Object.fromEntries([...new FormData(element)].map(([key, value]) => [key, value.trim()]));
    fill(problem);
    row.disabled = true;
    try {
      await submit(values, submitter);
    } catch (error) {
      fill(problem, failure(error));
    } finally {
      row.disabled = false;
    }
  }

  return element;
}

/** A dialog that closes once `submit` has succeeded. */
export function formDialog(title, content, verb, submit) {
  const close = () => element.close();
  const buttons = [h("button", { type: "button", onclick: close }, t("Cancel")), h("button.primary", verb)];
  const element = dialog(
    "form",
    title,
    form("form.stack", content, buttons, (values) => submit(values).then(close)),
  );
  element.querySelector("input")?.focus();
}
