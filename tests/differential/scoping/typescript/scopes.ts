// Model-written scoping puzzles for `tests/differential/names`. The code need not type-check.
import main, { item, thing as other, type Shape } from "./module";
import * as path from "node:path";
import legacy = require("legacy");
const { join, resolve: absolute } = require("path");

function hoisting(flag: boolean, given = item, { a, b: [c = a, ...rest], [other]: d }: Shape) {
  use(hoisted, inner, blocked, "é😀", given, c, rest, d);
  if (flag) {
    var hoisted = 1;
    let blocked = hoisted;
    use({ blocked, item, other: blocked }, path.join, join, absolute, legacy);
  }
  var given;
  function inner(item = flag) {
    const flag = item;
    return flag;
  }
}

function blocks(list: number[]) {
  for (const item of list) use(item);
  for (var key in list) use(item);
  for (let main = 0; main < key; main++) {
    const main = 1;
    use(main);
  }
  try {
    list: while (list) break list;
  } catch ({ message: other }) {
    use(other);
  }
  switch (other) {
    case 1:
      const other = 2;
    default:
      ({ key, item: list } = other);
  }
  return [function main() { return main; }, class item { next = item; }, main, item];
}

function types<Shape, K extends keyof Shape>(Shape: Shape, check: (item: K) => item is never): typeof Shape {
  type item = { [K in keyof Shape]: K } | [other: K, main?: path.ParsedPath];
  interface Box<T> { [other: string]: T; get(main: T): typeof main }
  enum Level { other = 1, next = other }
  const value: Box<item> = item;
  return value ?? Level.other ?? check;
}

type Unwrapped<T> = T extends Array<infer Shape> ? Shape : Shape;

class Widget<T> extends main {
  item = item;
  static { var other = 1; use(other); }
  constructor(private readonly path: T, main?: T) { super(path, main, this.path); }
  [other](other: T) { return other; }
}

namespace Space {
  export const item = 1;
  use(item, other);
}

export { item, other as renamed, type Shape };
export { main } from "./elsewhere";
export default path;

declare global {
  interface Everywhere {}
}
