// The part of the address after #: the page, and its filters. So every view can be bookmarked.

export function parse() {
  const { pathname, searchParams } = new URL(location.hash.replace(/^#\W*/, "/"), location.origin);
  const steps = pathname.split("/").filter(Boolean);
  // URLSearchParams decodes a mistyped escape without throwing.
  const path = steps.map((step) => new URLSearchParams(`step=${step.replaceAll("+", "%2B")}`).get("step"));
  return { path, query: Object.fromEntries(searchParams) };
}

/** `a/b?c=d`, with each part escaped and empty values left out. Within a job, the run that is shown stays chosen. */
export function encode(path, query = {}) {
  const here = parse();
  const run = path[0] === "jobs" && path[1] && path[1] === here.path[1] ? here.query.run : "";
  const given = Object.entries({ run, ...query }).filter(([, value]) => value !== "" && value != null);
  return path.map(encodeURIComponent).join("/") + (given.length ? `?${new URLSearchParams(given)}` : "");
}

export const href = (path, query) => `#/${encode(path, query)}`;

export function go(path, query) {
  location.hash = href(path, query);
}

/** Note a page's filters in the address, without showing the page afresh. */
export function remember(query) {
  history.replaceState(null, "", location.href.split("#")[0] + href(parse().path, query));
}
