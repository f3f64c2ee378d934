// The resolver of TypeScript and TSX: the checker's symbol for each name. names_resolve.py describes the output.
//
// Imports are not followed, so an imported name resolves to its import.
"use strict";
const fs = require("fs");
const { isBuiltin } = require("module");
const ts = require("typescript");

const OPTIONS = {
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.ESNext,
  moduleDetection: ts.ModuleDetectionKind.Force,
  jsx: ts.JsxEmit.Preserve,
  experimentalDecorators: true,
  noLib: true,
  noResolve: true,
  types: [],
};
const { Value: VALUE, Type: TYPE } = ts.SemanticMeaning;
const MEMBERS = ts.SymbolFlags.ClassMember | ts.SymbolFlags.EnumMember;

/** Returns the symbol of a name, unless it is a member, a key or a name in another module. */
function symbolOf(checker, name) {
  const { parent } = name;
  if (ts.isPropertyAccessExpression(parent) ? parent.name === name : ts.isQualifiedName(parent) && parent.right === name) return;
  if (ts.isImportSpecifier(parent) && parent.propertyName === name) return;
  if (ts.isExportSpecifier(parent)) {
    const isOwn = !parent.parent.parent.moduleSpecifier && name === (parent.propertyName ?? parent.name);
    return isOwn ? checker.getExportSpecifierLocalTargetSymbol(parent) : undefined;
  }
  if (ts.isShorthandPropertyAssignment(parent) && parent.name === name) return checker.getShorthandAssignmentValueSymbol(parent);
  if (ts.isParameterPropertyDeclaration(parent, parent.parent) && parent.name === name)
    return checker.getSymbolsOfParameterPropertyDeclaration(parent, name.text)[0];
  const symbol = checker.getSymbolAtLocation(name);
  return symbol && !(symbol.flags & MEMBERS) && name.text !== "this" ? symbol : undefined;
}

/** Returns the declarations in the name's file. A value and a type of one name share a symbol, but are two variables. */
function declarationsOf(symbol, name) {
  const source = name.getSourceFile();
  const all = (symbol.declarations ?? []).filter((each) => each.getSourceFile() === source && each.name && ts.isIdentifier(each.name));
  if (all.some((each) => ts.getMeaningFromDeclaration(each) & VALUE && ts.getMeaningFromDeclaration(each) & TYPE)) return all;
  const meant = all.filter((each) => ts.getMeaningFromDeclaration(each) & ts.getMeaningFromLocation(name));
  return meant.length ? meant : all;
}

function fullName(source, member) {
  const module = isBuiltin(source.text) ? source.text.replace(/^node:/, "") : source.text;
  return member && member.text !== "default" ? `${module}.${member.text}` : module;
}

/** Returns the full name of what a declaration imports, by `import` or by `require`, or else "". */
function imported(declaration) {
  const statement = ts.findAncestor(declaration, ts.isImportDeclaration);
  const member = declaration.propertyName ?? declaration.name;
  if (statement) return fullName(statement.moduleSpecifier, ts.isImportSpecifier(declaration) && member);
  if (ts.isImportEqualsDeclaration(declaration) && ts.isExternalModuleReference(declaration.moduleReference))
    return fullName(declaration.moduleReference.expression);
  const isElement = ts.isBindingElement(declaration) && !declaration.initializer && !declaration.dotDotDotToken;
  const variable = isElement && ts.isObjectBindingPattern(declaration.parent) ? declaration.parent.parent : declaration;
  const value = ts.isVariableDeclaration(variable) && variable.initializer;
  if (!value) return "";
  const call = ts.isPropertyAccessExpression(value) ? value.expression : value;
  if (!ts.isRequireCall(call, true)) return "";
  const whole = fullName(call.arguments[0], call !== value && value.name);
  return isElement ? fullName({ text: whole }, member) : whole;
}

function kindOf(symbol, declaration) {
  if (ts.isParameter(ts.getRootDeclaration(declaration))) return "parameter";
  if (ts.isTypeParameterDeclaration(declaration)) return ts.isFunctionLike(declaration.parent) ? "local" : "type parameter";
  if (ts.isFunctionExpression(declaration) || ts.isClassExpression(declaration)) return "local";
  // The binder has put the symbol in the table of the node whose scope it is.
  const holder = ts.findAncestor(declaration.parent, (node) => node.locals?.get(symbol.escapedName) === symbol);
  if (holder && !ts.isSourceFile(holder) && !ts.isModuleDeclaration(holder)) return "local";
  return imported(declaration) ? "import" : "other";
}

function resolve(checker, path, source) {
  if (source.parseDiagnostics.length) return { error: ts.flattenDiagnosticMessageText(source.parseDiagnostics[0].messageText), names: [] };
  const bytes = [fs.statSync(path).size - Buffer.byteLength(source.text)]; // The compiler drops a byte order mark.
  for (let index = 0; index < source.text.length; index++) {
    const code = source.text.charCodeAt(index);
    bytes.push(bytes[index] + (code < 0x80 ? 1 : code < 0x800 || (code >= 0xd800 && code < 0xe000) ? 2 : 3));
  }
  const found = [];
  const reassigned = new Set(); // Such a variable no longer stands for what it required.
  (function visit(node) {
    const symbol = ts.isIdentifier(node) && symbolOf(checker, node);
    const own = symbol ? declarationsOf(symbol, node) : [];
    if (own.length) {
      const first = own.reduce((a, b) => (a.name.pos <= b.name.pos ? a : b));
      found.push({ node, symbol, first });
      if (ts.isAssignmentTarget(node)) reassigned.add(first);
    }
    ts.forEachChild(node, visit);
  })(source);
  const names = found.map(({ node, symbol, first }) => [
    bytes[node.getStart()], kindOf(symbol, first), bytes[first.name.getStart()], reassigned.has(first) ? "" : imported(first), "",
  ]);
  return { error: "", names };
}

const paths = fs.readFileSync(0, "utf8").split("\n").slice(0, -1);
const program = ts.createProgram(paths, OPTIONS);
const checker = program.getTypeChecker();
for (const path of paths) console.log(JSON.stringify(resolve(checker, path, program.getSourceFile(path))));
