// Edits one of the daemon's files: checks it while the user types, saves it, and shows each problem at its line.

import { newest } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { t } from "../core/language.js";
import { sentence } from "../core/sentences.js";
import { codeBox } from "./code-box.js";
import { draftsOf } from "./drafts.js";
import { attempt, confirm, toast } from "./notices.js";
import { debounce } from "./widgets.js";

const unix = (text) => text.replace(/\r\n?/g, "\n"); // as a text area gives it back

/**
 * `file` has an `owner` (a job's name), an `id`, a `label` and its `text`; `load()` gives its text again, `save(text)`
 * stores it, and `check(text)`, if there is one, gives {problems, cautions, notes}.
 */
export function editor(file, signal) {
  const drafts = draftsOf(file.owner);
  const draft = drafts.get(file.id);
  let base = draft?.base ?? unix(file.text);
  const box = codeBox(file.label, draft?.text ?? base, signal, edited);
  const verdict = h("div.verdict", { id: "verdict", role: "status" });
  const state = h("span.muted");
  const discard = h("button", { type: "button", onclick: attempt(reload) }, t("Discard"));
  const check = newest(
    async (refusal) => (refusal ? Promise.reject(refusal) : file.check?.(box.read())),
    report,
    refused,
  );
  const checkSoon = debounce(() => signal.aborted || check(), 0.4);

  function edited() {
    track();
    checkSoon();
  }

  function track() {
    const text = box.read();
    discard.hidden = text === base;
    state.textContent = text === base ? "" : t("Unsaved changes");
    if (text === base) drafts.delete(file.id);
    else drafts.set(file.id, { base, text });
  }

  function report(found) {
    const worded = (list = []) => list.map((problem) => ({ ...problem, message: sentence(problem.message) }));
    const [problems, cautions, notes] = [worded(found?.problems), worded(found?.cautions), found?.notes ?? []];
    // A fault in a file that this one names has that file's line.
    const isHere = (problem) =>
      problem.line > 0 && (!file.check || /^(order\.\w+|crawler-beans\.cxml)$/.test(problem.file));
    const where = (problem) =>
      isHere(problem)
        ? h("button.link", { type: "button", onclick: () => box.goTo(problem.line) }, t("Line {line}", problem))
        : problem.line > 0 && `${problem.file}:${problem.line}`;
    const notice = (tone) => (problem) => {
      const key = problem.key && !problem.message.includes(`${problem.key} `) && h("code", problem.key);
      return h(`p.notice.${tone}`, where(problem), " ", key, " ", problem.message);
    };
    box.mark(problems.filter(isHere));
    fill(
      verdict,
      problems.map(notice("bad")),
      cautions.map(notice("warn")),
      found && !problems.length && !cautions.length && h("p.notice.good", t("No problems found.")),
      notes.map((note) => h("p.notice", sentence(note))),
    );
  }

  function refused({ message, problems }) {
    const lined = message.split(/; (?=line \d+: )/).map((part) => part.match(/^(?:line (\d+): )?(.*)/s));
    report({ problems: problems?.length ? problems : lined.map(([, line, text]) => ({ message: text, line: +line })) });
  }

  async function reload() {
    base = unix(await file.load());
    box.write(base);
    edited();
  }

  async function save() {
    const text = box.read();
    if (unix(await file.load()) !== base) {
      const detail = t("It was changed elsewhere after you began. Saving replaces that change.");
      if (!(await confirm(t("Overwrite {label}?", file), detail, t("Overwrite")))) return;
    }
    const saved = await file.save(text).catch((refusal) => {
      if (box.read() === text) checkSoon.cancel(); // or its answer would take the place of this one
      return check(refusal);
    });
    if (!saved) return;
    base = unix(await file.load().catch(() => text));
    if (box.read() === text && text !== base) box.write(base);
    track();
    if (saved.note) toast(sentence(saved.note), "warn");
    else toast(saved.applied ? t("Saved, and applied to the running job.") : t("Saved."));
    await check();
  }

  const form = h(
    "form.editor",
    { onsubmit: attempt(save) },
    h("div.row", h("strong.grow", file.label), state, discard, h("button.primary", { title: "Ctrl+S" }, t("Save"))),
    box.element,
    verdict,
  );
  form.onkeydown = (event) => {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    form.requestSubmit();
  };
  track();
  check();
  return form;
}
