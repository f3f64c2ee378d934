// Decodes the tables that builder.cpp writes. Nodes, places, frames and rules are numbered from 1.

const tables = JSON.parse(document.getElementById("tables").textContent);
const KINDS = ["constructor", "tuple", "list", "string", "number", "annotations"];
const START = -1;
const END = -2;
const FAILED = -3;

const numberFormat = new Intl.NumberFormat("en");
const counted = (number, noun) => `${numberFormat.format(number)} ${noun}${number === 1 ? "" : "s"}`;

function rowsOf(table, width, make) {
  return Array.from({ length: table.length / width }, (_, i) => make(...table.slice(i * width, (i + 1) * width)));
}

const labels = rowsOf(tables.labels, 3, (kind, arity, text) => ({ kind: KINDS[kind], arity, text }));
const rules = [null, ...rowsOf(tables.rules, 3, (name, place, text) => ({ name, place, text, steps: 0 }))];

const frameRows = [null, ...rowsOf(tables.frames, 2, (parent, caption) => ({ parent, caption: tables.captions[caption] }))];
for (const frame of frameRows.slice(1)) frame.depth = frame.parent ? frameRows[frame.parent].depth + 1 : 0;

const moments = rowsOf(tables.moments, 5, (rule, frame, place, before, after) => ({ rule, frame, place, before, after, step: 0 }));
// Add a moment without a term for a failure that came before the first term, or after the page was full.
if (tables.failure && moments.at(-1)?.rule !== FAILED) moments.push({ rule: FAILED, frame: 0, place: 0, before: 0, after: 0, step: 0 });

const steps = moments.filter((moment) => moment.rule > 0);
const stepCount = steps.length;
steps.forEach((moment, index) => {
  moment.step = index + 1;
  rules[moment.rule].steps++;
});

let discardCount = 0;
for (const [first, last, cause] of rowsOf(tables.discards, 3, (...row) => row)) {
  for (const moment of steps.slice(first - 1, last)) moment.discardedBy = tables.causes[cause];
  discardCount += last - first + 1;
}

// Nodes. A list is made of cons cells. An annotated term is a node with two children: the term and its annotations.

let nodeCount = 0;
for (let at = 0; at < tables.nodes.length; at += 1 + labels[tables.nodes[at]].arity) nodeCount++;
const offsets = new Uint32Array(nodeCount + 1);
const sizes = new Float32Array(nodeCount + 1); // The size of each node as a tree, which sharing can make huge.
const runs = new Uint32Array(nodeCount + 1); // How often a unary constructor repeats, as in s(s(s(z))).
const runEnds = new Uint32Array(nodeCount + 1);

const labelOf = (node) => labels[tables.nodes[offsets[node]]];
const childOf = (node, slot) => node - tables.nodes[offsets[node] + 1 + slot];
const isAnnotated = (node) => labelOf(node).kind === "annotations";
const plainOf = (node) => (isAnnotated(node) ? childOf(node, 0) : node);

for (let node = 1, at = 0; node <= nodeCount; node++) {
  offsets[node] = at;
  const label = labelOf(node);
  at += 1 + label.arity;
  let size = label.kind === "annotations" || (label.kind === "list" && label.arity > 0) ? 0 : 1;
  for (let slot = 0; slot < label.arity; slot++) size += sizes[childOf(node, slot)];
  sizes[node] = size;
  if (label.kind !== "constructor" || label.arity !== 1) continue;
  const child = childOf(node, 0);
  const repeats = labelOf(child) === label;
  runs[node] = repeats ? runs[child] + 1 : 1;
  runEnds[node] = repeats ? runEnds[child] : child;
}

/** Yields the arguments of an application or the elements of a list. The node must not be annotated. */
function* childrenOf(node) {
  if (labelOf(node).kind === "list") {
    for (; labelOf(node).arity > 0; node = plainOf(childOf(node, 1))) yield childOf(node, 0);
  } else {
    for (let slot = 0; slot < labelOf(node).arity; slot++) yield childOf(node, slot);
  }
}

const SHORTEST_RUN = 4;

/** A term's text, cut to `width`. Each level adds to the text, so `width` also bounds the recursion and the time. */
function textOf(root, width) {
  let text = "";
  function group(opener, children, closer) {
    text += opener;
    let isFirst = true;
    for (const child of children) {
      if (text.length > width) return;
      if (!isFirst) text += ", ";
      isFirst = false;
      put(child);
    }
    text += closer;
  }
  function put(node) {
    const label = labelOf(node);
    if (label.kind === "annotations") {
      put(childOf(node, 0));
      group("{", childrenOf(childOf(node, 1)), "}");
    } else if (label.kind === "list") {
      group("[", childrenOf(node), "]");
    } else if (label.kind === "tuple") {
      group("(", childrenOf(node), ")");
    } else if (runs[node] >= SHORTEST_RUN) {
      group(`${label.text}^${runs[node]}(`, [runEnds[node]], ")");
    } else if (label.arity > 0) {
      group(`${label.text}(`, childrenOf(node), ")");
    } else {
      text += label.text;
    }
  }
  put(root);
  return shortened(text, width);
}

function shortened(text, width) {
  const characters = [...text];
  return text.length > width ? `${characters.slice(0, width - 1).join("")}…` : text;
}

// Places. A place is a slot of a parent node, together with the parent's own place; place 0 is the root. The child that
// the parent has in that slot may be out of date.

const upOf = (place) => place - tables.places[3 * place - 3];
const parentAt = (place) => tables.places[3 * place - 2];
const slotAt = (place) => tables.places[3 * place - 1];
const isTail = (place) => place > 0 && labelOf(parentAt(place)).kind === "list" && slotAt(place) === 1;
const isUnderAnnotations = (place) => place > 0 && isAnnotated(parentAt(place));

const depths = new Uint32Array(tables.places.length / 3 + 1);
for (let place = 1; place < depths.length; place++) {
  depths[place] = depths[upOf(place)] + (isTail(place) || isUnderAnnotations(place) ? 0 : 1);
}

/**
 * Describes the term that directly contains a place: its label, children, annotations and place, and the index of the
 * given place among the children.
 */
function enclosing(place) {
  const parent = parentAt(place);
  const label = labelOf(parent);
  const earlier = [];
  let at = upOf(place);
  while (label.kind === "list") {
    const cell = isUnderAnnotations(at) ? upOf(at) : at;
    if (!isTail(cell)) break;
    earlier.push(childOf(parentAt(cell), 0));
    at = upOf(cell);
  }
  const annotations = isUnderAnnotations(at) ? childOf(parentAt(at), 1) : 0;
  const index = earlier.length + slotAt(place);
  return { label, children: earlier.reverse().concat([...childrenOf(parent)]), index, annotations, place: annotations ? upOf(at) : at };
}
