// The list of steps. Only the visible rows have DOM elements.

const ROW_HEIGHT = 44;
// Browsers limit an element's height. A longer list is scaled, so that it scrolls faster than the scrollbar.
const MAX_ROWS_HEIGHT = 8e6;

function htmlElement(name, text = "") {
  return Object.assign(document.createElement(name), { textContent: text });
}

const nameOf = (moment) => ({ [START]: "Start", [END]: "End", [FAILED]: "Failed" })[moment.rule] ?? rules[moment.rule].name;

function summaryOf(moment) {
  if (moment.rule === FAILED) return tables.failure.message.split("\n")[0];
  return moment.step ? `${textOf(moment.before, 26)} → ${textOf(moment.after, 40)}` : textOf(moment.after, 60);
}

class StepList {
  constructor(element, onChoice) {
    this.element = element;
    this.rows = element.firstElementChild;
    this.onChoice = onChoice;
    this.moments = [];
    this.rows.style.setProperty("--digits", String(stepCount).length);
    element.onscroll = () => this.draw();
  }

  show(shown, chosen) {
    Object.assign(this, { moments: shown, chosen });
    const [whole, viewport] = [shown.length * ROW_HEIGHT, this.element.clientHeight];
    this.rows.style.height = `${Math.min(whole, MAX_ROWS_HEIGHT)}px`;
    this.stretch = whole > MAX_ROWS_HEIGHT ? (whole - viewport) / (MAX_ROWS_HEIGHT - viewport) : 1;
    const [least, most] = [(chosen + 2) * ROW_HEIGHT - viewport, (chosen - 1) * ROW_HEIGHT];
    this.element.scrollTop = Math.min(Math.max(this.element.scrollTop * this.stretch, least), most) / this.stretch;
    this.element.setAttribute("aria-activedescendant", `row-${chosen}`);
    this.draw();
  }

  draw() {
    const { scrollTop, clientHeight } = this.element;
    const top = scrollTop * this.stretch;
    const first = Math.floor(top / ROW_HEIGHT);
    const visible = this.moments.slice(first, Math.ceil((top + clientHeight) / ROW_HEIGHT));
    this.rows.replaceChildren(...visible.map((moment, i) => this.row(moment, first + i, scrollTop - top)));
  }

  row(moment, index, shift) {
    const row = Object.assign(htmlElement("div"), { id: `row-${index}`, className: "row", onclick: () => this.onChoice(index) });
    row.classList.toggle("failed", moment.rule === FAILED);
    row.classList.toggle("discarded", Boolean(moment.discardedBy));
    row.setAttribute("role", "option");
    row.setAttribute("aria-selected", index === this.chosen);
    row.style.cssText = `top: ${index * ROW_HEIGHT + shift}px; height: ${ROW_HEIGHT}px; --depth: ${Math.min(moment.step ? frameRows[moment.frame].depth : 0, 6)}`;
    row.append(htmlElement("span", moment.step || "•"), htmlElement("b", nameOf(moment)));
    row.append(htmlElement("i", moment.discardedBy ? "discarded" : ""), htmlElement("code", summaryOf(moment)));
    return row;
  }
}
