// The judge for JavaScript, TypeScript and TSX, told apart by extension. The tree is the TypeScript compiler's.
//
// That parser accepts much that the language forbids, and leaves the complaint to its checker. So errors also come from V8 for
// JavaScript, and from the checker's grammar errors for whatever V8 does not know: types, JSX and decorators.
"use strict";
const { isUtf8 } = require("buffer");
const fs = require("fs");
const vm = require("vm");
const ts = require("typescript");

const Kind = ts.SyntaxKind;
const kindNames = [];
for (const [name, kind] of Object.entries(Kind)) {
  if (typeof kind === "number") kindNames[kind] ??= name; // Later names, such as FirstStatement, are aliases.
}

// Codes from 1000 to 1999 and from 17000 to 17999 are errors of grammar, except these, which depend on types, options or other files.
const NOT_GRAMMAR = new Set([
  1055, 1058, 1059, 1060, 1062, 1064, 1065, 1166, 1169, 1170, 1192, 1202, 1203, 1205, 1225, 1226, 1230, 1238, 1239, 1240, 1241, 1259,
  1268, 1270, 1271, 1272, 1278, 1279, 1320, 1321, 1322, 1329, 1337, 1339, 1340, 1345, 1355, 1360, 1361, 1362, 1479, 17004, 17009, 17011,
]);
// Errors of grammar outside those ranges: bad assignment targets, misplaced `yield` and `await`, `??` beside `||`, a comma in JSX...
const GRAMMAR = new Set([2357, 2364, 2406, 2462, 2487, 2523, 2524, 2701, 2777, 2778, 2779, 2780, 2781, 5076, 18007, 18030, 18037]);
const isGrammarError = ({ code }) => GRAMMAR.has(code) || ((code < 2000 || (code >= 17000 && code < 18000)) && !NOT_GRAMMAR.has(code));

const OPTIONS = {
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.ESNext,
  jsx: ts.JsxEmit.Preserve,
  allowJs: true,
  checkJs: true,
  experimentalDecorators: true,
  noLib: true,
  noResolve: true,
  noEmit: true,
  types: [],
};

// Fields that a node's children do not show, or whose absence they do not show, as in `for (a;;)` and `for (;a;)`.
const FLAGS = ["isTypeOnly", "isTypeOf", "isExportEquals", "initializer", "condition", "constraint", "propertyName", "nameType"];
const TOKENS = ["operator", "token", "keywordToken", "phaseModifier"];

/** JSX drops the spaces around a line break, and joins the lines that remain by one space. */
function jsxText(text) {
  return text.split(/[ \t]*[\r\n]\s*/).filter(Boolean).join(" ");
}

/** Returns whether `node` has an expression's kind, though it is part of a type or of a tag's name. */
function isOnlyName(node) {
  while (ts.isPropertyAccessExpression(node.parent)) node = node.parent;
  const { parent } = node;
  return parent.tagName === node || ts.isLiteralTypeNode(parent) || ts.isTypeQueryNode(parent) ||
    (ts.isExpressionWithTypeArguments(parent) && ts.isPartOfTypeNode(parent));
}

function labelOf(node) {
  let label = kindNames[node.kind];
  if ((ts.isPropertyAccessExpression(node) || ts.isPrefixUnaryExpression(node)) && isOnlyName(node)) label = "QualifiedName";
  if (node.operatorToken) label += " " + ts.tokenToString(node.operatorToken.kind);
  for (const field of TOKENS) if (typeof node[field] === "number") label += " " + ts.tokenToString(node[field]);
  for (const field of FLAGS) if (node[field]) label += " ." + field;
  if (ts.isVariableDeclarationList(node)) label += " " + (node.flags & ts.NodeFlags.BlockScoped);
  // This distinguishes `a?.b.c` from `(a?.b).c`.
  if (ts.isOptionalChain(node) && !ts.isNonNullExpression(node)) label += " chain";
  if (ts.isCallExpression(node) && node.typeArguments) label += " generic";
  if (ts.isJsxText(node)) return label + " " + jsxText(node.text);
  return typeof node.text === "string" && !ts.isSourceFile(node) ? label + " " + node.text : label;
}

const NOT_VALUES = new Set([Kind.SpreadElement, Kind.OmittedExpression, Kind.SuperKeyword, Kind.ImportKeyword, Kind.QualifiedName,
  Kind.PrivateIdentifier]);

function roleOf(node) {
  if (ts.isSourceFile(node)) return "";
  if (ts.isCallExpression(node)) return "call";
  if (ts.isStatement(node)) return "statement";
  if (ts.isExpressionNode(node)) {
    const isName = node.parent.name === node || node.parent.moduleSpecifier === node || ts.isQualifiedName(node.parent);
    return NOT_VALUES.has(node.kind) || isName || ts.isAssignmentTarget(node) || isOnlyName(node) ? "" : "expression";
  }
  return ts.isTypeNode(node) && ts.isPartOfTypeNode(node) && !ts.isExpressionWithTypeArguments(node) ? "type" : "";
}

/** Outside a function, the parser first takes `await` before these tokens for a name, and may not recover from that. */
function isMisreadAwait(node) {
  return ts.isAwaitExpression(node) && !ts.getContainingFunction(node) && /^(\+\+|--|[!<{])/.test(node.expression.getText());
}

/** The checker overlooks `delete (a)`, and `await (a)` as a call. */
function isForbiddenInModule(node) {
  if (isMisreadAwait(node)) return true;
  if (ts.isDeleteExpression(node)) return ts.isIdentifier(ts.skipParentheses(node.expression));
  return ts.isIdentifier(node) && node.text === "await" && [node.parent.expression, node.parent.tag].includes(node);
}

function isScript(text) {
  try {
    vm.compileFunction(text);
    return true;
  } catch {
    return false;
  }
}

class File {
  constructor(path, index) {
    const bytes = fs.readFileSync(path);
    const text = bytes.toString(isUtf8(bytes) ? "utf8" : "latin1");
    if (text.length !== bytes.length) {
      this.offsets = [0];
      for (let i = 0; i < text.length; i++) {
        const unit = text.charCodeAt(i);
        const isSurrogate = unit >= 0xd800 && unit < 0xe000;
        this.offsets.push(this.offsets[i] + (unit < 0x80 ? 1 : unit < 0x800 || isSurrogate ? 2 : 3));
      }
    }
    this.isModule = path.endsWith(".mjs");
    this.needsChecker = !/\.[cm]?jsx?$/.test(path);
    const name = `/${index}${path.match(/(\.d)?\.\w+$/)[0].replace(/\.[cm]/, ".")}`;
    const options = {
      languageVersion: OPTIONS.target,
      jsDocParsingMode: ts.JSDocParsingMode.ParseNone,
      // As modules, the files of one program cannot see each other.
      setExternalModuleIndicator: (source) => (source.externalModuleIndicator = true),
    };
    this.source = ts.createSourceFile(name, text, options, true);
    this.source.commentDirectives = undefined; // `@ts-ignore` must not hide an error of grammar.
    this.errors = [];
    this.strictErrors = [];
    this.report(this.source.parseDiagnostics);
    this.tree = this.errors.length ? null : this.convert(this.source);
  }

  offset(position) {
    return this.offsets ? this.offsets[position] : position;
  }

  report(diagnostics) {
    for (const { start, messageText } of diagnostics) {
      this.errors.push([this.offset(start ?? 0), ts.flattenDiagnosticMessageText(messageText, " ")]);
    }
  }

  convert(node) {
    if (ts.isParenthesizedExpression(node)) return this.convert(node.expression);
    if (ts.isParenthesizedTypeNode(node)) return this.convert(node.type);
    if (ts.isExpressionWithTypeArguments(node) && !node.typeArguments) return this.convert(node.expression);
    const begin = ts.isSourceFile(node) ? 0 : this.offset(node.getStart(this.source));
    const end = this.offset(node.end);
    if (ts.isUnionTypeNode(node) || ts.isIntersectionTypeNode(node)) {
      // `A | B | C` becomes what `(A | B) | C` is.
      return node.types.slice(1).reduce(
        (left, type) => [kindNames[node.kind], begin, this.offset(type.end), "type", [left, this.convert(type)]],
        this.convert(node.types[0]));
    }
    if (ts.isJsxOpeningLikeElement(node) || ts.isJsxFragment(node) || ts.isDecorator(node)) this.needsChecker = true;
    if (isForbiddenInModule(node)) this.strictErrors.push([begin, "a module forbids this use of a name"]);
    const children = [];
    const add = (child) => {
      const isLayout = child.kind === Kind.EndOfFileToken || (ts.isJsxText(child) && !jsxText(child.text));
      if (child !== node.operatorToken && !isLayout) children.push(this.convert(child));
    };
    ts.forEachChild(node, add);
    if (ts.isImportTypeNode(node)) {
      // The parts of `import("m").A<B>` that are spelled as a call and as a member access have no nodes of their own.
      const tokens = node.getChildren(this.source);
      const start = this.offset(tokens.find(({ kind }) => kind === Kind.ImportKeyword).getStart(this.source));
      for (const last of tokens.filter((token) => token.kind === Kind.CloseParenToken || token === node.qualifier)) {
        children.push(["QualifiedName import", start, this.offset(last.end), "", []]);
      }
    }
    return [labelOf(node), begin, end, roleOf(node), children];
  }

  /** Asks V8 for syntax errors, without running the text. Unless its extension is .mjs, it may be a script as Node.js loads it. */
  askV8() {
    const { text } = this.source;
    try {
      new vm.SourceTextModule(text);
    } catch (error) {
      if (this.isModule || !isScript(text)) this.errors.push([0, error.message]);
    }
  }
}

/** One program checks many files, because making a checker takes far longer than checking a small file. */
function askChecker(files) {
  const sources = new Map(files.map(({ source }) => [source.fileName, source]));
  const program = ts.createProgram([...sources.keys()], OPTIONS, {
    getSourceFile: (name) => sources.get(name),
    fileExists: (name) => sources.has(name),
    readFile: () => undefined,
    getDefaultLibFileName: () => "lib.d.ts",
    getCurrentDirectory: () => "/",
    getCanonicalFileName: (name) => name,
    useCaseSensitiveFileNames: () => true,
    getNewLine: () => "\n",
  });
  for (const file of files) {
    file.errors.push(...file.strictErrors);
    file.report(program.getSyntacticDiagnostics(file.source));
    try {
      file.report(program.getSemanticDiagnostics(file.source).filter(isGrammarError));
    } catch (error) {
      file.errors.push([0, `the checker failed: ${error.message}`]);
    }
  }
}

function judge(paths) {
  const files = paths.map((path, index) => new File(path, index));
  const parsed = files.filter((file, index) => file.tree && !paths[index].includes("/tree-only"));
  for (const file of parsed) if (!file.needsChecker) file.askV8();
  askChecker(parsed.filter((file) => file.needsChecker));
  process.stdout.write(files.map(({ errors, tree }) => JSON.stringify({ errors, tree }) + "\n").join(""));
}

const FILES_PER_PROGRAM = 500;
let unfinished = "";
process.stdin.setEncoding("utf8").on("data", (chunk) => {
  const paths = (unfinished + chunk).split("\n");
  unfinished = paths.pop();
  while (paths.length) judge(paths.splice(0, FILES_PER_PROGRAM));
});
