// The page's controls, which select the moment to show: a step, the start or end of a term, or a failure.

const byId = (id) => document.getElementById(id);
const panes = { before: new Pane(byId("before")), after: new Pane(byId("after")) };
const list = new StepList(byId("steps"), (index) => {
  showList(false);
  go(index);
});
const KEPT = "kept"; // The filter that leaves out discarded steps.

let shown = moments; // The moments that pass the filter.
let position = 0; // The index in `shown` of the current moment.
let view = "both";
let isUnfolded = false;
let player = 0;
let addressTimer = 0;

function showFrames(frame) {
  const captions = [];
  for (; frame && captions.length < 3; frame = frameRows[frame.parent]) captions.unshift(frame.caption);
  if (frame) captions.unshift(frame.depth === 0 ? frame.caption : `${numberFormat.format(frame.depth + 1)} more`);
  byId("frames").replaceChildren(...captions.map((caption) => Object.assign(htmlElement("span", caption), { title: caption })));
}

function headingsOf(moment) {
  if (moment.step) return { before: "Redex", after: moment.discardedBy ? "Discarded result" : "Result" };
  if (moment.rule !== FAILED) return { after: nameOf(moment) };
  return moment.after ? { after: "Failed on" } : {};
}

function showTerms(moment) {
  const headings = headingsOf(moment);
  const visible = Object.keys(headings).filter((side) => !moment.step || view === "both" || view === side);
  byId("panes").hidden = document.querySelector(".bar").hidden = visible.length === 0;
  for (const side in panes) panes[side].section.hidden = !visible.includes(side);
  const scale = Math.min(...visible.map((side) => panes[side].prepare(headings[side], moment, moment[side], isUnfolded)));
  for (const side of visible) panes[side].show(scale);
}

const stepText = (step) => `Step ${numberFormat.format(step)} of ${numberFormat.format(stepCount)}`;

function render() {
  const moment = shown[position];
  if (!moment) return;
  const rule = moment.step ? rules[moment.rule] : { name: "", place: "", text: "" };
  for (const part of ["name", "place", "text"]) byId(`rule-${part}`).textContent = rule[part];
  byId("rule").hidden = !moment.step;
  byId("failure").hidden = moment.rule !== FAILED;
  Object.assign(byId("discard"), { textContent: `Discarded by ${moment.discardedBy}`, hidden: !moment.discardedBy });
  document.body.classList.toggle("whole", !moment.step);
  document.body.classList.toggle("at-failure", moment.rule === FAILED);
  document.body.classList.toggle("at-discarded", Boolean(moment.discardedBy));
  byId("counter").value = moment.step ? stepText(moment.step) : nameOf(moment);
  Object.assign(byId("slider"), { max: shown.length - 1, value: position, ariaValueText: byId("counter").value });
  for (const id of ["first", "previous"]) byId(id).setAttribute("aria-disabled", position === 0);
  for (const id of ["next", "last"]) byId(id).setAttribute("aria-disabled", position === shown.length - 1);
  for (const button of byId("views").children) button.setAttribute("aria-pressed", button.value === view);
  byId("unfold").setAttribute("aria-pressed", isUnfolded);
  showFrames(frameRows[moment.frame]);
  showTerms(moment);
  list.show(shown, position);
}

function go(to) {
  position = Math.max(0, Math.min(to, shown.length - 1));
  render();
  const address = shown[position]?.step || (shown[position] === moments.at(-1) ? "end" : 0);
  // Browsers limit how often the address may change.
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => address && history.replaceState(null, "", `#${address}`), 400);
}

/** Shows or hides the list of steps on a small screen, where it covers the drawings. */
function showList(isShown) {
  byId("list").setAttribute("aria-expanded", isShown);
  document.body.classList.toggle("listing", isShown);
  render();
}

function play(isOn) {
  clearInterval(player);
  player = 0;
  byId("play").setAttribute("aria-pressed", isOn);
  if (!isOn) return;
  if (position === shown.length - 1) go(0);
  player = setInterval(() => {
    go(position + 1);
    if (position >= shown.length - 1) play(false);
  }, byId("speed").value);
}

/**
 * Adds a filter option for each rule name, and one for each rule where several share a name. An option's value lists
 * its rules' ids.
 */
function fillFilter() {
  const byName = new Map();
  for (let id = 1; id < rules.length; id++) {
    if (!byName.has(rules[id].name)) byName.set(rules[id].name, []);
    byName.get(rules[id].name).push(id);
  }
  const add = (text, ids) => {
    const steps = ids.reduce((sum, id) => sum + rules[id].steps, 0);
    byId("filter").add(new Option(`${text} (${numberFormat.format(steps)})`, ids.join()));
  };
  const { compare } = new Intl.Collator("en", { numeric: true });
  byId("filter").add(new Option("All rules", ""));
  if (discardCount > 0) byId("filter").add(new Option(`Not discarded (${numberFormat.format(stepCount - discardCount)})`, KEPT));
  for (const name of [...byName.keys()].sort(compare)) {
    const ids = byName.get(name).sort((a, b) => compare(rules[a].place, rules[b].place));
    add(name, ids);
    if (ids.length > 1) for (const id of ids) add(`\u2003${rules[id].place}`, [id]);
  }
}

/** Applies the chosen filter. Stays on the current step if it passes, and otherwise goes to the next that does. */
function applyFilter() {
  const current = moments.indexOf(shown[position]);
  const ids = new Set(byId("filter").value.split(",").map(Number));
  const passes = (moment) => (byId("filter").value === KEPT ? !moment.discardedBy : ids.has(moment.rule));
  shown = byId("filter").value ? moments.filter(passes) : moments;
  go(shown === moments ? current : moments.slice(0, current).filter(passes).length);
}

function clearFilter() {
  byId("filter").value = "";
  shown = moments;
}

function goToAddress() {
  const step = steps[Math.max(1, Math.min(parseInt(location.hash.slice(1), 10) || 1, stepCount)) - 1];
  const isForEnd = location.hash === "#end" || (!step && tables.failure);
  clearFilter();
  position = Math.max(0, isForEnd ? moments.length - 1 : moments.indexOf(step));
  render();
}

function setView(name) {
  view = name;
  render();
}

const actions = {
  first: () => go(0),
  previous: () => go(position - 1),
  next: () => go(position + 1),
  last: () => go(shown.length - 1),
  play: () => play(!player),
  failed: () => {
    clearFilter();
    showList(false);
    go(moments.length - 1);
  },
  unfold: () => {
    isUnfolded = !isUnfolded;
    render();
  },
  list: () => showList(!document.body.classList.contains("listing")),
  theme: () => document.documentElement.classList.toggle("dark"),
};

const keys = {
  Home: actions.first,
  End: actions.last,
  ArrowLeft: actions.previous,
  ArrowUp: actions.previous,
  ArrowRight: actions.next,
  ArrowDown: actions.next,
  PageUp: () => go(position - 10),
  PageDown: () => go(position + 10),
  " ": actions.play,
  b: () => setView("before"),
  s: () => setView("both"),
  a: () => setView("after"),
  u: actions.unfold,
  l: actions.list,
  Escape: () => showList(false),
  t: actions.theme,
};

// With Shift, the arrows scroll the drawings.
const scrolling = { ArrowLeft: [-60, 0], ArrowRight: [60, 0], ArrowUp: [0, -60], ArrowDown: [0, 60] };
const scrollDrawings = (key) => Object.values(panes).forEach((pane) => pane.canvas.scrollBy(...scrolling[key]));

function onKey(event) {
  const { key, target } = event;
  const action = event.shiftKey && scrolling[key] ? () => scrollDrawings(key) : keys[key.length === 1 ? key.toLowerCase() : key];
  const isForMenu = target instanceof HTMLSelectElement && !["ArrowLeft", "ArrowRight", "Escape"].includes(key);
  const isForButton = key === " " && target.matches("button:focus-visible");
  const isForText = ["ArrowUp", "ArrowDown"].includes(key) && target.matches("#rule-text, #failure") && target.scrollHeight > target.clientHeight;
  if (!action || isForMenu || isForButton || isForText || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
}

function showFailure({ message, place, details }) {
  document.title = `Failed: ${tables.title}`;
  byId("failed").replaceChildren(htmlElement("b", "The run failed"), `: ${message.split("\n")[0]}${place && ` (${place})`}`);
  byId("failed").hidden = false;
  for (const [part, text] of Object.entries({ message, place, details })) byId(`failure-${part}`).textContent = text;
}

function start() {
  document.title = byId("title").textContent = tables.title;
  if (tables.failure) showFailure(tables.failure);
  const discards = discardCount > 0 ? `, ${numberFormat.format(discardCount)} discarded` : "";
  byId("summary").textContent = `${counted(stepCount, "step")}${discards} · ${counted(rules.length - 1, "rule")}`;
  // Fix the counter's width. Otherwise the slider beside it would be resized while it is being dragged.
  byId("counter").style.width = `${stepText(stepCount).length}ch`;
  Object.assign(byId("cut"), { textContent: `Cut short: a page holds at most ${tables.limit}`, hidden: !tables.limit });
  byId("rule").style.setProperty("--lines", rules.reduce((most, rule) => Math.max(most, rule?.text.split("\n").length ?? 1), 1));
  document.querySelector("main").hidden = document.querySelector("footer").hidden = moments.length === 0;

  const darkness = matchMedia("(prefers-color-scheme: dark)");
  darkness.onchange = () => document.documentElement.classList.toggle("dark", darkness.matches);
  darkness.onchange();

  // A clicked button must not take the focus, so that keys still go to the page's shortcuts.
  for (const button of document.querySelectorAll("button")) button.onmousedown = (event) => event.preventDefault();
  for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
  for (const button of byId("views").children) button.onclick = () => setView(button.value);
  byId("slider").oninput = (event) => go(Number(event.target.value));
  byId("speed").onchange = () => play(player !== 0);
  byId("filter").onchange = applyFilter;
  addEventListener("keydown", onKey);
  addEventListener("resize", render);
  addEventListener("hashchange", goToAddress);
  fillFilter();
  goToAddress();
}

start();
