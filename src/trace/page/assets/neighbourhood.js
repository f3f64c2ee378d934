// Chooses the part of a term to draw. It grows outwards from the redex until the pane is full, and the rest is folded.

const MAX_BOXES = 120; // The most boxes that one click, or the first drawing, adds.
const MAX_UNFOLDED = 2000; // The most boxes that "Unfold all" adds. With sharing, a term can be huge as a tree.
const WINDOW = 8; // How many children of a wide node are shown at a time.
const LONGEST_LABEL = 28;

/** One box of the drawing. `children` are the boxes below it. `unfold`, if not null, adds the boxes that it hides. */
class Box {
  constructor(kind, text, isMarked) {
    Object.assign(this, { kind, fullText: text, isMarked });
    this.children = [];
    this.unfold = null;
    this.hidden = 0; // How many nodes are hidden when the box is folded.
    this.shorten(LONGEST_LABEL);
  }

  shorten(length) {
    this.text = shortened(this.fullText, length);
    this.width = textWidth(this.text) + 18;
  }

  /** Unfolds the box, and returns the boxes that this adds. */
  open() {
    const unfold = this.unfold;
    this.unfold = null;
    return unfold();
  }

  get isFolded() {
    return this.hidden > 0 && this.children.length === 0;
  }

  get canFold() {
    return this.hidden > 0 && this.children.length > 0;
  }

  fold() {
    const children = this.children;
    this.children = [];
    this.unfold = () => (this.children = children);
  }
}

/**
 * Makes a folded box for a node. A run such as s(s(s(s(z)))) is one box, unless `spelledLevels` of it are to be drawn
 * one by one.
 */
function boxOf(node, isMarked, spelledLevels = 0) {
  const plain = plainOf(node);
  const annotations = isAnnotated(node) ? childOf(node, 1) : 0;
  const label = labelOf(plain);
  if (runs[node] >= SHORTEST_RUN && spelledLevels === 0) {
    const run = new Box(label.kind, `${label.text} ×${numberFormat.format(runs[node])}`, isMarked);
    run.hidden = sizes[runEnds[node]];
    run.unfold = () => (run.children = [boxOf(runEnds[node], isMarked)]);
    run.spelledOut = () => boxOf(node, isMarked, WINDOW);
    return run;
  }
  const box = new Box(label.kind, label.text, isMarked);
  box.hidden = sizes[node] - 1;
  if (box.hidden === 0) return box;
  box.unfold = () => {
    const children = [...childrenOf(plain)];
    showChildren(box, children.length, 0, (i) => boxOf(children[i], isMarked, runs[node] > 1 ? Math.max(spelledLevels - 1, 0) : 0));
    if (annotations) box.children.push(annotationsBox(annotations, isMarked));
    return box.children;
  };
  return box;
}

function annotationsBox(list, isMarked) {
  return Object.assign(boxOf(list, isMarked), { kind: "annotations", text: "{ }", fullText: "{ }" });
}

/**
 * Adds to `box` the children near `index`, out of `count`. The others are summarised by an "N more" box on each side.
 */
function showChildren(box, count, index, childAt) {
  const range = (from, to) => Array.from({ length: to - from }, (_, i) => childAt(from + i));
  function rest(from, to, isBefore) {
    if (to - from <= 1) return range(from, to);
    const more = new Box("more", `${numberFormat.format(to - from)} more`, box.isMarked);
    more.unfold = () => {
      const cut = isBefore ? Math.max(from, to - WINDOW) : Math.min(to, from + WINDOW);
      const added = isBefore ? [...rest(from, cut, true), ...range(cut, to)] : [...range(from, cut), ...rest(cut, to, false)];
      box.children.splice(box.children.indexOf(more), 1, ...added);
      return added;
    };
    return [more];
  }
  const shown = count <= WINDOW ? count : 5;
  const first = Math.max(0, Math.min(index - Math.floor(shown / 2), count - shown));
  box.children = [...rest(0, first, true), ...range(first, first + shown), ...rest(first + shown, count, false)];
}

class Neighbourhood {
  /** `room` has the pane's width in pixels, and the number of levels that fit in its height. */
  constructor(node, place, isMarked, room) {
    this.room = room;
    this.place = place; // The place of `top`, the highest box shown.
    this.focus = this.top = boxOf(node, isMarked);

    // The context is laid out first and gets a fixed share of the width, so that it looks the same before and after a
    // step.
    const beside = [];
    const levels = depths[place] <= room.levels * 0.6 ? depths[place] : Math.max(1, Math.floor(room.levels * 0.35));
    let width = 0;
    for (let level = 1; level <= levels && width < room.width * 0.5; level++) {
      const added = this.showParent();
      beside.push(...added.map((box) => ({ box, level: 1 - level })));
      width += widthOf(added);
    }
    const above = depths[place] - depths[this.place] + (this.place > 0 ? 1 : 0);
    const limits = { levels: Math.max(3, room.levels - above), boxes: MAX_BOXES / 2 };
    const share = beside.some(({ box }) => box.hidden > 0) ? Math.max(width, room.width * 0.45) : width;
    grow(beside, { ...limits, width: share - width });
    grow([{ box: this.focus, level: 0 }], { ...limits, width: Math.max(room.width - share, room.width / 2) }, true);
  }

  /** Adds the parent of `top` to the drawing, and returns the boxes of the old top's siblings. */
  showParent() {
    const { label, children, index, annotations, place } = enclosing(this.place);
    const below = this.top;
    this.top = new Box(label.kind, label.text, false);
    this.place = place;
    showChildren(this.top, children.length, index, (i) => (i === index ? below : boxOf(children[i], false)));
    if (annotations) this.top.children.push(annotationsBox(annotations, false));
    return this.top.children.filter((box) => box !== below);
  }

  /** The root of the drawing: `top`, or a box that stands for the levels above it. */
  get root() {
    if (this.place === 0) return this.top;
    const more = new Box("more", `${counted(depths[this.place], "level")} above`, false);
    more.children = [this.top];
    more.unfold = () => {
      for (let i = 0; i < WINDOW / 2 && this.place > 0; i++) this.showParent();
      return [];
    };
    return more;
  }

  /** Unfolds the term, nearest the redex first, up to MAX_UNFOLDED boxes. A run such as `s ×9` stays one box. */
  unfoldAll() {
    let left = MAX_UNFOLDED;
    const unfoldWithin = (top, done) => {
      const queue = [top];
      for (const box of queue) {
        if (box === done || left <= 0) continue;
        if (box.unfold && box.kind !== "more") left -= box.open().length;
        for (let more; left > 0 && (more = box.children.find((child) => child.kind === "more")); ) left -= more.open().length;
        queue.push(...box.children);
      }
    };
    unfoldWithin(this.focus);
    unfoldWithin(this.top, this.focus);
    while (this.place > 0 && left > 0) {
      const below = this.top;
      left -= this.showParent().length + 1;
      unfoldWithin(this.top, below);
    }
  }

  /** Handles a click on `box`. Returns the box that should end up under the pointer. */
  toggle(box, parent) {
    if (box.spelledOut) {
      const spelled = box.spelledOut();
      if (parent) parent.children[parent.children.indexOf(box)] = spelled;
      if (box === this.top) this.top = spelled;
      if (box === this.focus) this.focus = spelled;
      grow([{ box: spelled, level: 0 }], { width: this.room.width / 2, levels: WINDOW + 2, boxes: MAX_BOXES }, true);
      return spelled;
    }
    if (box.kind === "more") {
      const below = box.children[0];
      return box.open()[0] ?? below;
    }
    if (box.unfold) grow([{ box, level: 0 }], { width: this.room.width / 3, levels: 4, boxes: MAX_BOXES }, true);
    else box.fold();
    return box;
  }
}

const widthOf = (boxes) => boxes.reduce((sum, box) => sum + box.width + GAP, 0);

/** Unfolds level by level while there is room. With `mustOpen`, the first box is unfolded in any case. */
function grow(queue, { width, levels, boxes }, mustOpen = false) {
  for (const { box, level } of queue) {
    if (!box.unfold || box.kind === "more" || (!mustOpen && (level + 1 >= levels || boxes <= 0))) continue;
    const added = box.open();
    const extra = Math.max(0, widthOf(added) - widthOf([box]));
    if (extra > width && !mustOpen) {
      box.fold();
      continue;
    }
    mustOpen = false;
    width -= extra;
    boxes -= added.length;
    queue.push(...added.map((child) => ({ box: child, level: level + 1 })));
  }
}
