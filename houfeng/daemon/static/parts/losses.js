// What a run left behind, each kind with an example and with what to change.

import { href } from "../core/address.js";
import { h } from "../core/dom.js";
import { number } from "../core/format.js";
import { t } from "../core/language.js";
import { describeLoss } from "../core/losses.js";
import { sentence } from "../core/sentences.js";
import { card, table } from "./widgets.js";

/** An earlier run cannot be changed, so it gets no advice. */
export function lossesCard({ name: job, is_earlier: isEarlier, status }) {
  const example = ({ url, detail, hosts }) =>
    h(
      "small.note",
      url.includes("://") ? h("a", { href: href(["jobs", job, "why"], { url }) }, url) : url,
      detail && ` · ${sentence(detail)}`,
      hosts.length > 1 && ` · ${hosts.join(", ")}`,
    );
  const columns = [
    [t("What"), ([kind, loss]) => [describeLoss(kind)[0], example(loss)], "lead"],
    [t("Count"), ([, loss]) => number(loss.count), "number"],
    [t("What to do"), ([kind]) => describeLoss(kind)[1], "text advice"],
  ].slice(0, isEarlier ? 2 : 3);
  const rows = Object.entries(status.left_behind).sort(([, a], [, b]) => b.count - a.count);
  return (
    rows.length > 0 &&
    card(
      t("Left behind"),
      table(columns, rows, ([kind]) => kind),
    )
  );
}
