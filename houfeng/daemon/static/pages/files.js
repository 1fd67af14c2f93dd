// A run's archives, reports and logs, to download.

import * as api from "../core/api.js";
import { h } from "../core/dom.js";
import { size } from "../core/format.js";
import { t } from "../core/language.js";
import { empty } from "../parts/notices.js";
import { isActive } from "../parts/steering.js";
import { download, table } from "../parts/widgets.js";

export async function filesTab({ name, job }) {
  const files = await api.get(["jobs", name, "files"]);
  const columns = [
    [t("File"), (file) => h("a", { href: api.file(name, file.path), download: true }, file.name), "lead"],
    [t("Size"), (file) => size(file.size), "number"],
  ];
  const whole = h(
    "div.row",
    download(api.url(["jobs", name, "archive.wacz"]), "WACZ"),
    h("span.muted", t("The whole archive in one file, for ReplayWeb.page and other viewers.")),
  );
  return [
    !isActive(job) && files.some((file) => file.name.endsWith(".warc.gz")) && whole,
    h("div.card.flush", files.length ? table(columns, files) : empty(t("Not launched yet"))),
  ];
}
