// The TextMate grammars and word patterns of the VS Code extension.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { extension, contributes, languageOf, highlight, endsAtTopLevel } = require('./highlighter');

const root = path.join(__dirname, '../..');
const re = String.raw;

/** Asserts that each `«text»` in `marked` lies in tokens whose innermost scope starts with the next of `expected`. */
async function assertScopes(language, marked, ...expected) {
  const text = marked.replace(/[«»]/g, '');
  const { tokens } = await highlight(language, text);
  const marks = [...marked.matchAll(/«([^»]*)»/g)];
  assert.equal(marks.length, expected.length, marked);
  marks.forEach((mark, index) => {
    const start = mark.index - 2 * index;
    const found = tokens.filter((token) => token.start < start + mark[1].length && token.end > start);
    const scopes = found.map((token) => token.scopes.findLast((scope) => !scope.startsWith('punctuation')) ?? 'none');
    assert.ok(scopes.length > 0 && scopes.every((scope) => scope.startsWith(expected[index])),
      `${mark[0]} in ${marked} is ${scopes.join(', ')}, and not ${expected[index]}`);
  });
  assert.ok(await endsAtTopLevel(language, text), `something is left open in ${text}`);
}

const [name, keyword, type] = ['meta.identifier', 'keyword', 'entity.name.type'];
const [definition, operator] = ['entity.name.function', 'keyword.operator'];

const cases = {
  stratego: [
    ['«module» «a/b-c»\n«imports» «list/-» «rules/x» «// why»\n«rules»', keyword, 'entity.name.namespace', keyword,
      'entity.name.namespace', 'entity.name.namespace', 'comment', 'keyword.other.section'],
    ['signature sorts «Exp» constructors\n «Add» : «Exp» * «List»(Exp) -> Exp\n«rules»',
      type, 'entity.name.function.constructor', type, type, 'keyword.other.section'],
    ["«if-then'» = «if» «id-list» «then» «x'» «else» «all*» «end»", definition, keyword, name, keyword, name, keyword,
      name, keyword],
    ['«R»(s | t): «Add»(«x»«->»«y», «_», «-1.5»)', definition, 'entity.name.type.constructor', name, operator, name,
      'variable.language', 'constant.numeric'],
    ['«internal» «f»(«a» -> b) :: «List»(a) -> «?»\n«x» := 1', 'storage.modifier', definition,
      'entity.name.type.parameter', type, type, name],
    [re`f = ![«'"'», «'\''», «'é'», «x'», «y'», _«'c'»]`, 'constant.character', 'constant.character',
      'constant.character', name, name, 'constant.character'],
    ['f = !"«a // b»\n«\\"»"; «g»', 'string.quoted', 'constant.character.escape', name],
    ['f = !$[«a "» [<«g»> $[«b» [[«x»]] «$]$»]] «c»]; «h»', 'string.template', 'entity.name.function.call',
      'string.template', name, 'constant.character.escape', 'string.template', name],
    ['f = !$<«[» <<g «<+» (a «->» b)> «x»> «y»>; «h»', 'string.template', operator, operator, name, 'string.template',
      name],
    ['f = !${«a» {<{x: «g»}> y}\n«b»}; !$(«c» (F(«z»)))', 'string.template', name, 'string.template', 'string.template',
      name],
    ['R: |[ «a[0]|1» "«]|» «$s»" «$xs»:«stmt»... «$$» ]| -> «x»', 'string.quoted.other', 'string.quoted.other',
      'variable.other.metavariable', 'variable.other.metavariable', type, 'constant.character.escape', name],
    ["f = !|[«Stm»| «it's»\n |[ «b» ]| «c» ]|; «g»", type, 'string.quoted.other', 'string.quoted.other',
      'string.quoted.other', name],
    ['f = g(|[«a»]); ![b|[«c»]]; h(s|[«d»,\n«e»])', name, name, name, name],
    [re`f = \R«/*» «s»; /A, B\C«/*» «t»; \ x «/* why */» -> y \ `, operator, name, operator, name, 'comment'],
    ['«language» «c++», go\n«using» |[ x ]| «for» "y"\n«@note»("z")', keyword, 'entity.name.namespace', keyword,
      keyword, 'storage.type.annotation'],
    ['f = «rules»(«R»: a -> b «depends on» c); «is»(Exp); «is»; «rec» x(«call»)', 'keyword.control', definition,
      keyword, keyword, name, keyword, name],
    ['/** «Doc» */ // «test:» <f> 1', 'comment.block.documentation', 'keyword.other.test'],
  ],
  sdf3: [
    ['«module» «a/b»\nimports «syntax/Common»\n«context-free» «start-symbols»', keyword,
      'entity.name.namespace', 'entity.name.namespace', keyword, keyword],
    ['context-free syntax «Stm».«If» = <«if "» <«e»:«Exp»> «\\<» <{«Stm» «";"»}*>> {«left»}', type,
      'entity.name.function.constructor', 'string.template', 'variable.parameter', type, 'constant.character.escape',
      type, 'string.quoted', 'storage.modifier'],
    ['context-free syntax A.B =\n  // c\n  [\n «a < // b» [«Exp»]\n ] «C» = [«a»-z]+',
      'string.template', type, type, 'constant.other.character-class'],
    ['context-free syntax A.B = <«a\\»>\n«C».D = [«a»]\n«lexical» syntax E = [«a»]', 'string.template', type,
      'string.template', keyword, 'constant.other.character-class'],
    [re`lexical syntax S = "«\"»" ~[«\"\]»] «LAYOUT» «%% c»`,
      'constant.character.escape', 'constant.character.escape', 'support.type', 'comment'],
    ['context-free priorities {«left»: A.B} <«0»> «>» «A».C\nlexical restrictions «ID»«-/-» [a]', 'storage.modifier',
      'constant.numeric', operator, type, type, operator],
  ],
  tram: [
    ["«f»(«X», «*y», «nil», «#-1», «'!'», «'''») «=» «if»(X) «if» X «<>» «#0xff»; «! c»", definition, 'variable',
      'variable', 'constant.other', 'constant.numeric', 'constant.character', 'constant.character', operator,
      definition, 'keyword.control', operator, 'constant.numeric', 'comment'],
  ],
  rec: [
    ['«REC-SPEC» «A» : B «# c»\nSORTS «Nat»\nCONS «0» : -> «Nat»\nOPNS «f\'» : «Nat» -> Nat\nVARS «X» «Y"» : «Nat»',
      keyword, 'entity.name.namespace', 'comment', type, 'entity.name.function.constructor', type, definition, type,
      'variable', 'variable', type],
    ['«RULES» «if»(X) «->» «RULESET» «if» X = 0 «and-if» X <> 0', keyword, definition, operator, name,
      'keyword.control', 'keyword.control'],
  ],
  ari: [
    ['(«format» «TRS») «; c»\n(«fun» «|a;(|» «2»)\n(«rule» («fun» «x»)\n x («=» x y))', keyword, 'constant.language',
      'comment', keyword, definition, 'constant.numeric', keyword, definition, name, operator],
    ['(meta-info (comment "«a )»\n«; b»"))', 'string', 'string'],
  ],
  ag: [
    ['«DATA» «Tree» | «Leaf» «type» : «Int» «-- c»\n{- «a» {- b -} «c» -} «TYPE» Ts = [«Tree»]', keyword, type,
      'entity.name.function.constructor', 'variable', type, 'comment', 'comment', 'comment', keyword, type],
    ['ATTR T [ | | n «USE» {-} {-«1»} : «Int» ]', keyword, 'constant.numeric', type],
    ['«imports» {\n«#include» <map>\n«int» n = «1\'000»; f("«}»", \'«}»\', R"x(«)" }»)x"); «// }»\n' +
      '«/* } */» n--; «m»\n} «SEM»',
      keyword, keyword, 'storage.type', 'constant.numeric', 'string', 'string', 'string', 'comment', 'comment', name,
      keyword],
    ['SEM T\n  | A «lhs».x = «@lhs».«y» + «f»(«@left».min,\n      «T»{})\n' +
      '      «loc».z = «UPDATE» @a { «return» it; }\n  | «B»',
      'variable.language', 'variable.language', 'variable.other', definition, 'variable.other', name,
      'variable.language', keyword, 'keyword.control', 'entity.name.function.constructor'],
    ["«attr» T «syn» «data» :: Int\n«sem» T | A lhs.x = «f'» «x'» «-- it's»", keyword, keyword, 'variable', keyword,
      name, name, 'comment'],
  ],
};

for (const { id } of contributes.languages) {
  test(`scopes in ${id}`, async () => {
    for (const each of cases[id]) await assertScopes(id, ...each);
  });
}

test('scopes in the examples', async () => {
  const examples = [
    ['sprig/to-c.str', '«function-name» = !$[«sprig_»[<«id»>]]', definition, 'string.template', keyword],
    ['lint/go.str', '?|[ «defer» «$_» ]|; «where»', 'string', 'variable', keyword],
    ['sprig/Sprig.sdf3', '<<«Exp»> «&&» <Exp>> {«left»}', type, 'string', 'storage'],
    ['append.trm', '«append»(«nil», «Ys») =', definition, 'constant', 'variable'],
    ['queens.rec', '«Placed» : «Rows»', 'variable', type],
    ['halve.ari', '(fun «|0|» «0»)', definition, 'constant.numeric'],
    ['ag/block.ag', '«WRAPPER» «Program»', keyword, type],
  ];
  for (const [file, marked, ...expected] of examples) {
    const text = fs.readFileSync(path.join(root, 'examples', file), 'utf8');
    await assertScopes(languageOf(file), text.replace(marked.replace(/[«»]/g, ''), () => marked), ...expected);
  }
});

test('the examples and the library end at the top level', async () => {
  const files = ['examples', 'lib', 'tests/ag'].flatMap((folder) =>
    fs.readdirSync(path.join(root, folder), { recursive: true }).map((file) => path.join(root, folder, file)));
  const served = files.filter(languageOf);
  assert.equal(new Set(served.map(languageOf)).size, contributes.languages.length);
  for (const file of served) assert.ok(await endsAtTopLevel(languageOf(file), fs.readFileSync(file, 'utf8')), file);
});

test('what is left open is noticed', async () => {
  const open = [['stratego', 'f = !$[a'], ['stratego', 'f = !|[ a'], ['sdf3', 'templates A = <a'], ['ari', '(rule (f'],
    ['ag', 'SEM A | B lhs.x = { 1']];
  for (const [language, text] of open) assert.ok(!(await endsAtTopLevel(language, text)), text);
});

test('a word is a whole name', () => {
  const samples = {
    stratego: ["<map-x'>xs*->y", ["map-x'", 'xs*', 'y']],
    sdf3: ['Type-Name.Add-/-', ['Type-Name', 'Add']],
    tram: ['a.b(*x,#-1)', ['a.b', '*x', '#-1']],
    rec: ["f'(X\")->0", ["f'", 'X"', '0']],
    ari: ['(+ |a b| x-1)', ['+', '|a b|', 'x-1']],
    ag: ["@lhs.text'", ['lhs', "text'"]],
  };
  for (const { id, configuration } of contributes.languages) {
    const { wordPattern } = require(path.join(extension, configuration));
    assert.deepEqual(samples[id][0].match(new RegExp(wordPattern, 'g')), samples[id][1]);
  }
});
