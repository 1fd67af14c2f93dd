// Searches a job's findings, a page at a time.

import { remember } from "../core/address.js";
import * as api from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { number } from "../core/format.js";
import { t } from "../core/language.js";
import { downloadBar } from "../parts/downloads.js";
import { filterForm } from "../parts/filters.js";
import { findingCard } from "../parts/finding.js";
import { newsButton } from "../parts/news.js";
import { empty, failure } from "../parts/notices.js";
import { select } from "../parts/widgets.js";

const PAGE = 20;

export async function findingsTab(route) {
  const { name, query } = route;
  const [summary, hidden, list] = [h("strong", { role: "status" }), h("span"), h("div.card.flush")];
  const orders = [
    ["newest", t("Newest first")],
    ["oldest", t("Oldest first")],
    ["relevance", t("Most relevant first")],
  ];
  const sort = select({ "aria-label": t("Sort"), onchange: () => turn(0) }, orders, query.sort);
  const filters = filterForm(
    route,
    () => downloads.follow(),
    () => turn(0),
  );
  const asked = () => ({ ...filters.asked(), sort: sort.value });
  const downloads = downloadBar(name, asked, false);
  const [back, on] = [
    [t("Previous"), -PAGE],
    [t("Next"), PAGE],
  ].map(([text, step]) =>
    h("button", { onclick: () => turn(offset + (step > 0 ? onward : step)).then(() => scrollTo(0, 0)) }, text),
  );
  const position = h("span.muted");
  const pager = h("nav.row.pager", back, position, on);
  let offset = Number(query.offset) || 0;
  let [total, onward] = [0, PAGE];

  const search = api.newest(
    () => api.get(["jobs", name, "findings"], { ...asked(), offset, limit: PAGE }),
    draw,
    (error) => {
      [summary, hidden].forEach((part) => fill(part));
      pager.hidden = true;
      downloads.follow(error);
      fill(list, failure(error));
    },
  );
  const recount = api.newest(() => api.get(["jobs", name, "findings"], { ...asked(), limit: 0 }), count, console.warn);

  function turn(to) {
    offset = Math.max(to, 0);
    remember({ ...filters.values, sort: sort.selectedIndex ? sort.value : "", offset: offset || "" });
    downloads.follow();
    return search();
  }

  /** Cards that a mark took out of the selection are still on this page, so the next starts that much earlier. */
  function count(answer) {
    onward = Math.max(PAGE - Math.max(total - answer.total, 0), 0);
    summary.textContent = t("{count} found", { count: number(answer.total) });
    fill(hidden, filters.hiddenNote(answer.counts));
    filters.count(answer.counts);
  }

  function draw(answer) {
    if (offset && offset >= answer.total) return turn(Math.floor((answer.total - 1) / PAGE) * PAGE);
    const none = filters.isSet()
      ? empty(t("Nothing matches."))
      : empty(t("No findings yet"), t("Pages that the order's analysis keeps appear here."));
    total = answer.total;
    count(answer);
    position.textContent = `${number(offset + 1)}–${number(Math.min(offset + PAGE, total))} / ${number(total)}`;
    [back.disabled, on.disabled, pager.hidden] = [!offset, offset + PAGE >= total, total <= PAGE && !offset];
    downloads.follow();
    downloads.offer(answer.counts);
    fill(list, total ? answer.findings.map((finding) => findingCard(name, finding, filters.values.q, recount)) : none);
  }

  await search();
  return [
    filters.element,
    h(
      "div.row",
      h(
        "div.row.grow",
        summary,
        hidden,
        newsButton(route, search, () => !total),
      ),
      sort,
    ),
    downloads.element,
    list,
    pager,
  ];
}
