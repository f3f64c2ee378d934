// Draws a Neighbourhood as SVG. It has a limited number of boxes, so the layout can afford to compare whole outlines.

const GAP = 14;
const BOX_HEIGHT = 26;
const LEVEL_HEIGHT = 54;
const MARGIN = 24;
const MIN_SCALE = 0.72;
const MAX_SCALE = 1.15;
const MIN_MARKED_SCALE = 0.6; // Labels are shortened before the marked subterm is drawn smaller than this.
const SCROLLBAR = 12;
const HIGHLIGHT_PADDING = 12; // How far the highlight extends beyond the marked boxes.

const textMeasurer = document.createElement("canvas").getContext("2d");
textMeasurer.font = `13px ${getComputedStyle(document.documentElement).getPropertyValue("--mono")}`;
const textWidth = (text) => textMeasurer.measureText(text).width;

const compactFormat = new Intl.NumberFormat("en", { notation: "compact" });
const sizeText = (size) => `+${size < 1e15 ? compactFormat.format(size) : "…"}`;

function svgElement(parent, name, attributes = {}, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.textContent = text;
  return parent.appendChild(element);
}

/**
 * Sets each child's `offset` from its parent. Returns the left and right edge of each level, relative to the centre of
 * `box`.
 */
function outlineOf(box) {
  const levels = [];
  for (const child of box.children) {
    const outline = outlineOf(child);
    const clearances = outline.slice(0, levels.length).map(([left], i) => levels[i][1] + GAP - left);
    child.offset = Math.max(0, ...clearances);
    outline.forEach(([left, right], i) => (levels[i] = [levels[i]?.[0] ?? left + child.offset, right + child.offset]));
  }
  const middle = (box.children.at(-1)?.offset ?? 0) / 2;
  for (const child of box.children) child.offset -= middle;
  return [[-box.width / 2, box.width / 2], ...levels.map(([left, right]) => [left - middle, right - middle])];
}

/** The corners of a polygon around a subtree. `boxes` is in breadth-first order. */
function cornersAround(boxes) {
  const [left, right] = [[], []];
  for (const y of new Set(boxes.map((box) => box.y))) {
    const level = boxes.filter((box) => box.y === y);
    const bottom = y + BOX_HEIGHT + (level.some((box) => box.isFolded) ? 12 : 0);
    const [from, to] = [level[0].x - level[0].width / 2, level.at(-1).x + level.at(-1).width / 2];
    left.push([from + 3, y + 3], [from + 3, bottom - 3]);
    right.push([to - 3, y + 3], [to - 3, bottom - 3]);
  }
  return [...left, ...right.reverse()];
}

/** The bounding rectangle of these boxes, including their highlight and the size labels under them. */
function boundsOf(boxes) {
  const left = Math.min(...boxes.map((box) => box.x - box.width / 2)) - HIGHLIGHT_PADDING;
  const right = Math.max(...boxes.map((box) => box.x + box.width / 2)) + HIGHLIGHT_PADDING;
  const top = boxes[0].y - HIGHLIGHT_PADDING;
  const bottom = Math.max(...boxes.map((box) => box.y + BOX_HEIGHT + (box.isFolded ? 2 * HIGHLIGHT_PADDING : HIGHLIGHT_PADDING)));
  return { left, top, width: right - left, height: bottom - top };
}

/** One side of a step: a heading and a drawing. */
class Pane {
  constructor(section) {
    this.section = section;
    this.canvas = section.querySelector(".canvas");
  }

  get marked() {
    return this.boxes.filter((box) => box.isMarked);
  }

  /**
   * Chooses what to draw, and returns the scale at which that fits. What the user has folded or unfolded is kept for as
   * long as the moment and `isUnfolded` stay the same.
   */
  prepare(heading, moment, node, isUnfolded) {
    this.section.querySelector("b").textContent = heading;
    const code = this.section.querySelector("code");
    code.textContent = code.title = textOf(node, 400);
    const { offsetWidth: width, offsetHeight: height } = this.canvas;
    const fitting = (size) => Math.min((width - SCROLLBAR) / size.width, (height - SCROLLBAR) / size.height);
    this.isKept = moment === this.moment && isUnfolded === this.isUnfolded && (this.isEdited || isUnfolded);
    if (!this.isKept) {
      Object.assign(this, { moment, isUnfolded, isEdited: false });
      const room = { width: width / MIN_SCALE - 2 * MARGIN, levels: Math.floor((height / MIN_SCALE - MARGIN) / LEVEL_HEIGHT) };
      this.neighbourhood = new Neighbourhood(node, moment.place, moment.rule !== START && moment.rule !== END, room);
      if (isUnfolded) this.neighbourhood.unfoldAll();
      this.layOut();
    }
    const scale = Math.max(MIN_SCALE, Math.min(MAX_SCALE, (width - 1) / this.width, (height - 1) / this.height));
    if (this.isKept || isUnfolded || this.marked.length === 0) return scale;

    for (let length = 16; length >= 4 && boundsOf(this.marked).width * MIN_MARKED_SCALE > width - SCROLLBAR; length /= 2) {
      for (const box of this.marked) if (box.kind !== "more") box.shorten(length);
      this.layOut();
    }
    return Math.max(MIN_MARKED_SCALE / 2, Math.min(scale, fitting(boundsOf(this.marked))));
  }

  layOut() {
    const root = this.neighbourhood.root;
    const outline = outlineOf(root);
    const left = Math.min(...outline.map((level) => level[0]));
    this.width = Math.max(...outline.map((level) => level[1])) - left + 2 * MARGIN;
    this.height = (outline.length - 1) * LEVEL_HEIGHT + BOX_HEIGHT + 2 * MARGIN;
    this.boxes = [Object.assign(root, { x: MARGIN - left, y: MARGIN, parent: null })];
    for (const parent of this.boxes) {
      for (const box of parent.children) {
        this.boxes.push(Object.assign(box, { x: parent.x + box.offset, y: parent.y + LEVEL_HEIGHT, parent }));
      }
    }
  }

  /**
   * Draws, and scrolls to the marked subterm with as much of its context above as fits. If prepare() kept the drawing,
   * the scroll position is kept too.
   */
  show(scale) {
    const { canvas, neighbourhood } = this;
    const zoom = scale / this.scale;
    const [left, top] = [canvas.scrollLeft * zoom, canvas.scrollTop * zoom];
    const hadFocus = canvas.contains(document.activeElement);
    const focused = this.boxes.find((box) => box.element === document.activeElement);
    this.scale = scale;
    this.draw();
    if (hadFocus) (focused?.element ?? canvas).focus({ preventScroll: true });
    if (this.isKept && left + top > 0) return canvas.scrollTo(left, top);

    const whole = this.marked.length > 0 && boundsOf(this.marked);
    const fits = whole && whole.width * scale <= canvas.offsetWidth && whole.height * scale <= canvas.offsetHeight;
    const target = fits ? whole : boundsOf([neighbourhood.focus]);
    const lowest = fits ? (target.top + target.height) * scale : target.top * scale + canvas.clientHeight / 2;
    canvas.scrollTo((target.left + target.width / 2) * scale - canvas.clientWidth / 2, Math.ceil(lowest - canvas.clientHeight));
  }

  draw() {
    this.canvas.replaceChildren();
    const { width, height, scale } = this;
    const svg = svgElement(this.canvas, "svg", { width: width * scale, height: height * scale, viewBox: `0 0 ${width} ${height}` });
    svgElement(svg, "polygon", { class: "highlight", points: cornersAround(this.marked).join(" ") });
    const [edges, nodes] = [svgElement(svg, "g"), svgElement(svg, "g")];
    for (const box of this.boxes) {
      const { parent, x, y } = box;
      if (parent) {
        const [top, middle] = [parent.y + BOX_HEIGHT, (parent.y + BOX_HEIGHT + y) / 2];
        const kind = parent.kind === "more" ? "more" : box.kind;
        const d = `M${parent.x} ${top}C${parent.x} ${middle} ${x} ${middle} ${x} ${y}`;
        svgElement(edges, "path", { d, class: `edge ${kind}${parent.isMarked ? " marked" : ""}` });
      }
      box.element = this.drawBox(nodes, box);
    }
  }

  drawBox(nodes, box) {
    const frame = { x: box.x - box.width / 2, y: box.y, width: box.width, height: BOX_HEIGHT, rx: 8 };
    const group = svgElement(nodes, "g", { class: `node ${box.kind}` });
    group.classList.toggle("marked", box.isMarked);
    group.classList.toggle("focus", box === this.neighbourhood.focus);
    if (box.isFolded) svgElement(group, "rect", { ...frame, x: frame.x + 3, y: frame.y + 3 });
    svgElement(group, "rect", frame);
    svgElement(group, "text", { x: box.x, y: box.y + 17.5 }, box.text);
    if (box.isFolded) svgElement(group, "text", { x: box.x, y: box.y + BOX_HEIGHT + 16, class: "size" }, sizeText(box.hidden));
    if (box.text !== box.fullText) svgElement(group, "title", {}, box.fullText);
    if (box.unfold || box.canFold) {
      group.setAttribute("role", "button");
      group.setAttribute("tabindex", 0);
      group.setAttribute("aria-expanded", !box.unfold);
      group.onclick = () => this.toggle(box);
      group.onkeydown = (event) => {
        if (event.key !== "Enter" && event.key !== " ") return;
        event.preventDefault();
        event.stopPropagation();
        this.toggle(box);
      };
    }
    return group;
  }

  /** Folds or unfolds a box, and scrolls so that the box stays under the pointer if possible. */
  toggle(box) {
    const before = box.element.getBoundingClientRect();
    const kept = this.neighbourhood.toggle(box, box.parent);
    this.isEdited = true;
    this.layOut();
    this.draw();
    const after = kept.element.getBoundingClientRect();
    this.canvas.scrollBy(after.left - before.left, after.top - before.top);
    // Makes the box focusable, so that Tab continues from it.
    if (!kept.element.hasAttribute("tabindex")) kept.element.setAttribute("tabindex", -1);
    kept.element.focus({ preventScroll: true });
  }
}
