// A map that needs no tile server: a canvas for the ground, and a button for each marker.

import { h, update, whenSized } from "../core/dom.js";
import { number } from "../core/format.js";
import { t } from "../core/language.js";
import { icon } from "../parts/icons.js";
import { debounce } from "../parts/widgets.js";
import { paint } from "./basemap.js";
import { clustersOf } from "./clusters.js";
import { geography } from "./geography.js";
import { listen } from "./gestures.js";
import { project, View } from "./view.js";

const HOME = [
  [75, 18],
  [134, 52],
].map(project); // shown while there are no spots

/**
 * A spot has `coordinates`, a `title` and perhaps a `stage`. `onList(spots, isChosen, cause)` hears of those in view,
 * or of those under the marker that the user chose. Returns the `element`, `point(spot)` to single one out, and
 * `show(spots, isNew)`, which keeps the view and the chosen marker unless the spots are a new selection.
 */
export async function createMap(signal, onList) {
  const ground = await geography();
  const view = new View();
  const [canvas, markers] = [h("canvas"), h("div.markers")];
  let [spots, clusters, clusteredAt] = [[], [], null];
  let [chosen, pointed, frame] = [null, null, 0];

  const list = (cause) => onList(chosen?.spots ?? spots.filter((spot) => view.contains(spot)), Boolean(chosen), cause);
  const listSoon = debounce(() => chosen || list("moved"), 0.15);

  function draw() {
    const level = 2 ** (Math.floor(Math.log2(view.scale) * 2) / 2); // so that clusters hold still within a small zoom
    if (level !== clusteredAt) {
      const points = new Set(chosen?.spots.map(({ x, y }) => `${x} ${y}`));
      [clusters, clusteredAt] = [clustersOf(spots, level), level];
      chosen &&= clusters.find((cluster) => cluster.spots.some(({ x, y }) => points.has(`${x} ${y}`))) ?? null;
    }
    const visible = clusters.filter((cluster) => view.contains(cluster));
    const boxes = visible.map((cluster) => {
      const [[left, top], radius] = [view.toScreen(cluster), cluster.spots.length > 1 ? 15 : 9];
      return [left - radius, top - radius, left + radius, top + radius];
    });
    paint(canvas, view, ground, boxes);
    update(markers, visible.map(marker));
  }

  function marker(cluster) {
    const [left, top] = view.toScreen(cluster);
    const [{ title }, count] = [cluster.spots[0], cluster.spots.length];
    const name = count > 1 ? t("{count} here", { count: number(count) }) : title;
    const attributes = {
      class: [count > 1 && "many", cluster.spots.includes(pointed) && "pointed"].filter(Boolean).join(" "),
      style: { left: `${left}px`, top: `${top}px`, backgroundImage: (cluster.pie ??= pie(cluster.spots)) },
      title: name,
      "aria-label": name,
      "aria-pressed": String(cluster === chosen),

      onclick: () => choose(cluster === chosen ? null : cluster),
    };
    return h("button.marker", attributes, count > 1 && h("span", count > 999 ? `${Math.round(count / 1000)}k` : count));
  }

  function drawSoon() {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(draw);
  }

  function choose(cluster) {
    chosen = cluster;
    draw();
    list(cluster ? "chosen" : "moved");
  }

  function moved() {
    chosen = null;
    drawSoon();
    listSoon();
  }

  function fit() {
    if (!view.width) return;
    view.fit(spots.length ? spots : HOME);
    choose(null);
  }

  function refresh() {
    if (!view.width) return;
    draw();
    list("same");
  }

  function zoom(factor) {
    view.zoom(factor);
    moved();
  }

  const control = (picture, title, onclick) => h("button", { title, onclick }, icon(picture));
  const element = h(
    "div.map",
    { tabindex: 0, role: "group", "aria-label": t("Map. The arrow keys move it; + and - zoom.") },
    canvas,
    h(
      "div.controls",
      control("plus", t("Zoom in"), () => zoom(2)),
      control("minus", t("Zoom out"), () => zoom(0.5)),
      control("fit", t("Show all"), fit),
    ),
    markers,
    h("small.credit", t("Land: Natural Earth. Places: cpca, GeoNames, CLDR. Points are seats of divisions.")),
  );
  listen(element, view, moved);
  addEventListener("themechange", drawSoon, { signal });
  whenSized(element, signal, (width, height) => {
    const isFirst = !view.width;
    Object.assign(view, { width, height });
    if (isFirst) fit();
    else refresh(); // a phone resizes the map as its page scrolls, and that must not close the chosen marker
  });

  return {
    element,
    show(given, isNew) {
      const wasEmpty = !spots.length;
      [spots, clusteredAt] = [given.map((spot) => Object.assign(spot, project(spot.coordinates))), null];
      if (isNew || wasEmpty) fit();
      else refresh();
    },
    point(spot) {
      pointed = spot;
      drawSoon();
    },
  };
}

/** A slice for each stage, in its colour. */
function pie(spots) {
  const counts = new Map();
  for (const { stage } of spots) counts.set(stage, (counts.get(stage) ?? 0) + 1);
  let sum = 0;
  const slice = ([stage, count]) => `var(--${stage ?? "other"}, var(--other)) 0 ${(sum += count) / spots.length}turn`;
  return `conic-gradient(${[...counts].sort().map(slice)})`;
}
