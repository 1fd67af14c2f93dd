// Shows the page that the address names. A page is `async (route) => nodes`; `route.signal` ends when it is left.

import { href, parse } from "./core/address.js";
import { connection, get, repeat } from "./core/api.js";
import { fill, h } from "./core/dom.js";
import { language, setLanguage, t } from "./core/language.js";
import { alertsPage } from "./pages/alerts.js";
import { blocklistPage } from "./pages/blocklist.js";
import { jobPage } from "./pages/job.js";
import { jobsPage } from "./pages/jobs.js";
import { newJobPage } from "./pages/new-job.js";
import { icon } from "./parts/icons.js";
import { failure } from "./parts/notices.js";

const PAGES = new Map(Object.entries({ new: newJobPage, alerts: alertsPage, blocklist: blocklistPage }));
const [bar, offline, main] = ["bar", "offline", "main"].map((id) => document.getElementById(id));
const root = document.documentElement;
const systemDark = matchMedia("(prefers-color-scheme: dark)");
let visit = new AbortController();
let timesLost = 0; // a page that lost the daemon while it was drawn is drawn again when the daemon is back

async function show() {
  visit.abort();
  visit = new AbortController();
  const route = { ...parse(), signal: visit.signal };
  const [section, job] = route.path;
  const page = section === "jobs" && job ? jobPage : (PAGES.get(section) ?? jobsPage);
  root.lang = language === "zh" ? "zh-CN" : "en";
  offline.textContent = t("The daemon does not answer. Trying again…");
  drawBar(section);
  main.ariaBusy = "true";
  const lostBefore = timesLost;
  const content = await page(route).catch(failure);
  if (route.signal.aborted) return;
  if (timesLost > lostBefore)
    repeat(route.signal, 1, () => get(["templates"]).then(() => route.signal.aborted || show()));
  const focused = document.activeElement.id;
  fill(main, content);
  main.ariaBusy = "false";
  document.title = [main.querySelector("h1")?.textContent, t("Houfeng")].filter(Boolean).join(" · ");
  (document.getElementById(focused) ?? main).focus({ preventScroll: true });
}

function drawBar(section) {
  const current = ["alerts", "blocklist"].includes(section) ? section : "jobs";
  const links = { jobs: t("Jobs"), alerts: t("Alerts"), blocklist: t("Block list") };
  const [other, otherName] = language === "zh" ? ["en", "English"] : ["zh", "中文"];
  const focused = document.activeElement.id;
  fill(
    bar,
    h("button.skip", { onclick: () => main.focus() }, t("Skip to the content")),
    h(
      "a.brand",
      { href: href(["jobs"]) },
      h("img", { src: "icon.svg", alt: t("Houfeng") }),
      h("span", { "aria-hidden": "true" }, t("Houfeng")),
    ),
    h(
      "nav",
      Object.entries(links).map(([name, text]) =>
        h("a", { href: href([name]), "aria-current": name === current && "page" }, text),
      ),
    ),
    h("button.quiet", { id: "language", lang: other, onclick: () => switchLanguage(other) }, otherName),
    h("button.quiet", { id: "theme", title: t("Light or dark"), onclick: switchTheme }, icon("contrast")),
  );
  document.getElementById(focused)?.focus();
}

function switchLanguage(other) {
  setLanguage(other);
  show();
}

function switchTheme() {
  localStorage.theme = root.dataset.theme === "dark" ? "light" : "dark";
  applyTheme();
}

function applyTheme() {
  root.dataset.theme = localStorage.theme ?? (systemDark.matches ? "dark" : "light");
  dispatchEvent(new Event("themechange"));
}

connection.addEventListener("lost", () => {
  timesLost++;
  offline.hidden = false;
});
connection.addEventListener("found", () => (offline.hidden = true));
systemDark.addEventListener("change", applyTheme);
addEventListener("hashchange", () => show().then(() => scrollTo(0, 0)));
applyTheme();
show();
