// Runs before a page's own scripts. It notes what can be pressed and where a press leads, and tells when the page rests.

const SHORT = 400; // ms; a timer up to this long is waited for
const LONG = 6000; // ms; a timer up to this long is run early
const RESTLESS = 1200; // ms for which a page that keeps changing is watched
const native = { setTimeout: setTimeout.bind(window), frame: requestAnimationFrame.bind(window) };
const now = performance.now.bind(performance);
const sleep = (ms) => new Promise((done) => native.setTimeout(done, ms));

function wrap(owner, name, before) {
  const original = owner[name];
  owner[name] = function (...values) {
    return before.call(this, original, values);
  };
}

// Nothing needs to be painted or animated.
const sheet = new CSSStyleSheet();
sheet.replaceSync(`html { opacity: 0 !important }
  *, ::before, ::after { scroll-behavior: auto !important; animation-iteration-count: 1 !important;
    animation-duration: 1ms !important; transition-duration: 0s !important; transition-delay: 0s !important }`);
document.adoptedStyleSheets = [sheet];

for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "WebTransport"]) delete window[name];
delete Navigator.prototype.serviceWorker;
window.alert = window.print = () => {};
window.confirm = () => false;
window.prompt = () => null;

let changes = 0;
const observer = new MutationObserver(() => changes++);
const observe = (root) => observer.observe(root, { childList: true, subtree: true, characterData: true });
observe(document);

const shadows = new WeakMap(); // closed ones too
let hasShadows = false;
const shadowOf = (element) => element.shadowRoot || shadows.get(element);
wrap(Element.prototype, "attachShadow", function (original, values) {
  const root = original.apply(this, values);
  shadows.set(this, root);
  hasShadows = true;
  observe(root);
  return root;
});

const listening = new WeakSet();
const heard = new Set(); // the kinds of event that anything listens for
wrap(EventTarget.prototype, "addEventListener", function (original, values) {
  heard.add(values[0]);
  if (/^(click|mousedown|mouseup|pointerdown)$/.test(values[0]) && this instanceof Element) listening.add(this);
  return original.apply(this ?? window, values);
});
wrap(IntersectionObserver.prototype, "observe", function (original, values) {
  heard.add("scroll");
  return original.apply(this, values);
});

// Where presses lead. While `holding`, the page stays at its address.
const destinations = [];
let holding = false;
function leadsTo(url) {
  if (url && URL.canParse(url, document.baseURI)) destinations.push(new URL(url, document.baseURI).href);
}
window.open = (url) => {
  leadsTo(url);
  const address = { assign: leadsTo, replace: leadsTo, set href(value) { leadsTo(value); } };
  return { focus() {}, close() {}, get location() { return address; }, set location(value) { leadsTo(value); } };
};
window.navigation?.addEventListener("navigate", (event) => {
  if (!holding) return;
  if (!event.formData && event.destination.url !== location.href) leadsTo(event.destination.url);
  event.preventDefault();
});

// Timers. One that a timer set has a greater `depth`, so that a clock or a poll is not waited for without end.
const timers = new Map();
let depth = 0;
async function fire(timer) {
  depth = timer.depth + 1;
  try {
    timer.run();
  } catch (error) {
    reportError(error);
  }
  for (let n = 0; n < 6; n++) await null; // what awaited the timer belongs to it too
  depth = 0;
}
for (const [name, repeats] of [["setTimeout", false], ["setInterval", true]]) {
  wrap(window, name, (original, [action, delay, ...rest]) => {
    const run = typeof action === "function" ? () => action.apply(window, rest) : () => (0, eval)(String(action));
    const timer = { run, repeats, depth, runs: 0, delay: +delay || 0, due: now() + (+delay || 0) };
    const id = original.call(window, () => {
      timer.runs++;
      timer.due = now() + timer.delay;
      if (!repeats) timers.delete(id);
      fire(timer);
    }, delay);
    timers.set(id, timer);
    return id;
  });
}
for (const name of ["clearTimeout", "clearInterval"]) {
  wrap(window, name, (original, [id]) => (timers.delete(id), original.call(window, id)));
}

const pending = (longest, deepest) =>
  [...timers].filter(([, timer]) => timer.delay <= longest && timer.depth < deepest && !timer.runs);

let loadingFor = 0;

/** Wait until the page has loaded, a frame has passed without a change, and no short timer is left. */
async function rest() {
  while (document.readyState !== "complete" && loadingFor++ < 300) await sleep(10); // a late document.write never ends
  for (const began = now(); now() - began < RESTLESS; ) {
    const before = changes;
    await Promise.race([new Promise(native.frame), sleep(500)]);
    await sleep(0);
    await sleep(0); // observers of the frame are told in a task of their own
    const [next] = pending(SHORT, 4).sort((a, b) => a[1].due - b[1].due);
    if (next) await sleep(next[1].due - now());
    else if (changes === before) break;
  }
}

/** Run the timers that are due next, at once unless it is to be `patient`. Returns whether there were any. */
async function hurry(patient) {
  const waiting = pending(LONG, 2);
  const first = Math.min(...waiting.map(([, timer]) => timer.due));
  if (patient && waiting.length) await sleep(first - now() - 5);
  for (const [id, timer] of waiting) {
    if (timer.due > first + SHORT || !timers.has(id) || timer.runs) continue;
    if (!timer.repeats) clearTimeout(id);
    timer.runs++;
    fire(timer);
  }
  return waiting.length > 0;
}

/** The render is over: the page must cost nothing while its tab waits. */
function halt() {
  for (const id of [...timers.keys()]) clearTimeout(id);
  window.setTimeout = window.setInterval = window.requestAnimationFrame = () => 0;
  holding = false;
}
