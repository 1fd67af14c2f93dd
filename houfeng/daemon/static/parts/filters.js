// The search form that the findings and the map share.

import { remember } from "../core/address.js";
import * as api from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { number } from "../core/format.js";
import { t } from "../core/language.js";
import { term } from "../core/terms.js";
import { icon } from "./icons.js";
import { debounce, field, select } from "./widgets.js";

const FACETS = ["processor", "feature", "stage", "class", "kind"];
const MARKS = ["", "unmarked", "right", "wrong", "all"];
const NAMES = ["q", "since", "until", "place", "duplicates", "mark", ...FACETS];
const lastUsed = new Map(); // by job, so that the filters follow the user from one tab to the other

/**
 * `values` always say what the form says, and `asked()` gives them as the API takes them. `onEdit` hears of each change
 * at once, and `onSearch` when typing has paused. `count(counts)` fills the menus from a search's answer.
 */
export function filterForm({ name, query }, onEdit, onSearch) {
  const given = NAMES.some((key) => key in query) ? query : (lastUsed.get(name) ?? {});
  const values = Object.fromEntries(NAMES.map((key) => [key, given[key] ?? ""]));
  if (!MARKS.includes(values.mark)) values.mark = "";
  const asked = () => ({ ...values, mark: values.mark || "kept", dated: "event" });
  const isSet = () => Object.values(values).some(Boolean);
  const input = (key, attributes) => h("input", { name: key, value: values[key], ...attributes });
  const menus = new Map(FACETS.map((facet) => [facet, field(term("facet", facet), h("select", { name: facet }))]));
  const marks = MARKS.map((mark) => [mark, term("mark", mark || "kept")]);
  const clear = h("button.link", { type: "button", onclick: () => set({}) }, t("Clear filters"));
  const folded = h(
    "div.more",
    field(t("From"), input("since", { type: "date" })),
    field(t("To"), input("until", { type: "date" })),
    field(t("Place"), input("place", { type: "search", maxlength: 200, placeholder: t("Sichuan, 绵阳") })),
    [...menus.values()],
    field(t("Mark"), select({ name: "mark" }, marks, values.mark)),
    h(
      "label.check",
      input("duplicates", { type: "checkbox", value: "false", checked: values.duplicates === "false" }),
      t("Hide reposts"),
    ),
    clear,
  );
  const unfold = h("button.unfold", { type: "button", "aria-expanded": "false" });
  const words = {
    type: "search",
    maxlength: 200,
    "aria-label": t("Search"),
    placeholder: t('Search: words, "a phrase", -without'),
  };
  const element = h(
    "form.filters",
    { role: "search", onsubmit: (event) => event.preventDefault() },
    h("div.row", h("div.search", icon("search"), input("q", words)), unfold),
    folded,
  );
  const searchSoon = debounce(() => element.isConnected && onSearch(), 0.25);

  function note() {
    const active = NAMES.filter((key) => key !== "q" && values[key]).length;
    lastUsed.set(name, values);
    clear.hidden = !isSet();
    fill(unfold, t("Filters"), active > 0 && ` · ${active}`);
  }

  function read(search) {
    const data = new FormData(element);
    if (!element.isConnected || NAMES.every((key) => values[key] === (data.get(key) ?? ""))) return;
    for (const key of NAMES) values[key] = data.get(key) ?? "";
    note();
    remember(values);
    onEdit();
    search();
  }

  function set(wanted) {
    for (const key of NAMES) {
      if (key === "duplicates") element.elements[key].checked = wanted[key] === "false";
      else element.elements[key].value = wanted[key] ?? "";
    }
    read(onSearch);
  }

  function offer(facet, counts = {}) {
    const chosen = values[facet];
    const options = Object.entries(chosen ? { [chosen]: 0, ...counts } : counts);
    const option = ([value, count]) =>
      h("option", { value, selected: value === chosen }, `${term(facet, value)} (${number(count)})`);
    menus.get(facet).hidden = !chosen && options.length < (facet === "processor" ? 2 : 1);
    fill(element.elements[facet], h("option", { value: "" }, t("All")), options.map(option));
  }

  /** A menu in which something is chosen counts as if nothing were, so that its other entries stay on offer. */
  async function count(counts) {
    for (const facet of FACETS.filter((each) => !values[each])) offer(facet, counts[facet]);
    for (const facet of FACETS.filter((each) => values[each])) {
      const wider = await api.get(["jobs", name, "findings"], { ...asked(), [facet]: "", limit: 0 }).catch(() => null);
      offer(facet, wider?.counts[facet]);
    }
  }

  /** A button that says how many findings are left out because they are marked wrong, and shows them. */
  function hiddenNote({ mark: { wrong } = {} }) {
    const text = t("Marked wrong and left out: {count}", { count: number(wrong) });
    return !values.mark && wrong > 0 && h("button.link", { onclick: () => set({ ...values, mark: "wrong" }) }, text);
  }

  element.oninput = (event) => event.isComposing || read(event.target.type === "search" ? searchSoon : onSearch);
  element.addEventListener("compositionend", () => read(searchSoon));
  unfold.onclick = () => (unfold.ariaExpanded = String(folded.classList.toggle("open")));
  FACETS.forEach((facet) => offer(facet));
  note();
  if (given !== query && isSet()) remember({ ...query, ...values });
  return { element, values, asked, count, hiddenNote, isSet };
}
