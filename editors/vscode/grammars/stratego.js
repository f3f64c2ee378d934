// Stratego 1 and 2, after src/stratego/syntax/lexer.cpp. One rule takes each name whole, so the rules for keywords need
// only check where a word ends.
'use strict';

const {
  re, anyOf, include, captures, token, tokens, delimited, section, lineComment, blockComment, grammar,
} = require('./rules');

const nameCharacter = re`(?:[A-Za-z0-9_']|-(?!>))`;
const name = re`[A-Za-z_]${nameCharacter}*+\*?+`;
const words = (list) => re`${anyOf(list)}(?!${nameCharacter}|\*)`;
const path = re`[A-Za-z0-9_'./-](?:(?!/[/*])[A-Za-z0-9_'./-])*`;

const string = re`"(?:[^"\\]|\\.)*+"`;
const character = re`'(?:\\.|[^'])'`;
const parentheses = re`(?<round>\((?:${string}|[^()"]|\g<round>)*+\))`;
const squareBrackets = re`(?<square>\[(?:${string}|${character}|[^\[\]]|\g<square>)*+\])`;

const modifier = words('extend extensible external internal overridable override sealed');
const sectionWord = re`${words('constructors imports overlays rules signature sorts strategies')}(?![./]\w)`;
const directive = re`^\s*(?:language\s+[a-z]|using\s*\|\[|@[a-z])`;
const nextSection = `${sectionWord}|${directive}`;

const escape = token('constant.character.escape', re`\\.`);

const brackets = { round: ['(', ')'], square: ['[', ']'], curly: ['{', '}'], angle: ['<', '>'] };
const literally = (text) => text.replace(/[()[\]{}$]/g, '\\$&');

/** A pair of brackets in a splice. Without it, the closing one would end the splice. */
const pair = ([open, close], inner) => ({
  begin: open === '<' ? '<(?![+*])' : literally(open),
  end: literally(close),
  patterns: include(inner),
});

/** A string template such as `$[text [term]]`, whose splices have the same brackets as it has. */
function template([open, close]) {
  const [begin, end] = [literally(open), literally(close)];
  return delimited('string.template', 'punctuation.definition.string', re`\$${begin}`, end, [
    token('constant.character.escape', re`\$(?:${begin}|${end})\$`),
    delimited('meta.embedded.splice', 'punctuation.section.embedded', begin, end,
      include(open === '<' ? 'angle-splice' : 'splice')),
  ]);
}

const metavariables = [
  token('constant.character.escape', re`\$\$`),
  token('variable.other.metavariable', re`\$[A-Za-z_]\w*(?::(expr|stmt|name|type|literal)\b)?(?:\.\.\.)?`,
    'entity.name.type'),
];

module.exports = grammar('stratego', [
  ...include('comment'),
  tokens(re`^\s*(module)\s+(${path})`, 'keyword.other.module', 'entity.name.namespace'),
  tokens(re`^\s*(${words('module specification')})\s*$`, 'keyword.other.module'),
  tokens(re`^\s*(language)\s+([a-z][\w+]*(?:\s*,\s*[a-z][\w+]*)*)`, 'keyword.other.directive',
    [token('entity.name.namespace', re`[\w+]+`)]),
  tokens(re`^\s*(using)(?=\s*\|\[)`, 'keyword.other.directive'),
  tokens(re`(?<=\]\|)\s*(for)(?=\s+")`, 'keyword.other.directive'),
  tokens(re`^\s*(@[a-z]${nameCharacter}*)`, 'storage.type.annotation'),
  section(re`${words('imports')}(?!\s*[(=:])`, nextSection,
    [...include('comment'), token('entity.name.namespace', path)]),
  section(words('signature sorts'), nextSection, include('types')),
  section(words('constructors'), nextSection, [
    tokens(re`(?!${modifier})(${name})(?=\s*:)`, 'entity.name.function.constructor'),
    ...include('types'),
  ]),
  token('keyword.other.section', re`${words('overlays strategies')}|${words('rules')}(?!\s*\()`),
  ...include('definition', 'expression'),
], {
  comment: {
    patterns: [
      lineComment('//'),
      { ...blockComment, name: 'comment.block.documentation', begin: re`/\*\*(?!/)` },
      blockComment,
    ],
  },

  // A name with parameters and then `=`, `:` or `::`. It must lead its line, or `{x: s}` and `case f: s` would match.
  definition: {
    patterns: [
      {
        begin: re`^\s*((?:${modifier}\s+)*)(?!${modifier}\s+\w)(${name})(?=\s*${parentheses}?\s*::)`,
        beginCaptures: captures(['storage.modifier', 'entity.name.function']),
        end: '$|(?==)',
        patterns: include('types'),
      },
      tokens(
        re`(?:^|(?<=\blet\s|\brules\s|\bstrategies\s|\boverlays\s|\brules\())\s*((?:${modifier}\s+)*)` +
          re`(?!${words('case otherwise where with if then else')})` +
          re`(${name})(?=\s*${parentheses}?\s*(?:=(?!>)|:(?![=:])))`,
        'storage.modifier', 'entity.name.function'),
    ],
  },

  types: {
    patterns: [
      ...include('comment', 'string'),
      token('storage.modifier', modifier),
      token('entity.name.type', re`[A-Z]${nameCharacter}*|\?`),
      token('entity.name.type.parameter', re`[a-z_]${nameCharacter}*`),
      token('keyword.operator', re`->|::?|[*|]`),
    ],
  },

  expression: {
    patterns: [
      // The fixed point `\R/* s` starts no comment, whereas `\ x /* why */ -> y \` has one.
      tokens(re`([\\~])\s*((?:${name}\s*,\s*)*${name}${parentheses}?|${squareBrackets}) ?(/\*)(?!(?:(?!/\*).)*\*/)`,
        'keyword.operator', include('expression'), null, null, 'keyword.operator'),
      ...include('comment', 'string', 'quotation'),
      ...Object.values(brackets).map(template),
      token('constant.character', character),
      token('constant.numeric', re`-?[0-9]+(?:\.[0-9]+)?`),
      tokens(re`(import-term)\s*\(\s*(${path})`, 'keyword.other', 'string.unquoted.path'),
      token('keyword.control', words('case else end if in let otherwise switch then where with')),
      token('keyword.control', re`rec(?=\s+${name}\s*\()|depends\s+${words('on')}|rules(?=\s*\()`),
      token('keyword.other', re`${words('all fail id not one prim proceed some test')}|(?:call|cast|is)(?=\s*\()`),
      token('storage.modifier', re`${modifier}(?=\s+[A-Za-z_])`),
      token('variable.language.wildcard', re`_(?:(?!${nameCharacter})|(?=${character}))`),
      token('entity.name.type.constructor', re`(?=[A-Z])${name}(?=\()`),
      token('entity.name.function.call', re`${name}(?=\()|(?<=<)${name}(?=>)`),
      token('meta.identifier', re`${name}|'[a-z]+`),
      token('keyword.operator', re`<[+*]|[-+=]>|:\+=|:[:=+]|:-(?![0-9])|[?!+;=:@#^~*/\\|]`),
    ],
  },

  string: delimited('string.quoted.double', 'punctuation.definition.string', '"', '"', [escape]),

  // `|[` may also be a bar and a list, as in `f(|[a])` and `[a|[b]]`. Where the line has the matching `]`, a bar after
  // that tells them apart. Otherwise this goes by what precedes, and a wrong guess ends at the matching `]`.
  quotation: {
    patterns: [
      token('keyword.operator', re`\|(?=${squareBrackets}(?!\|))`),
      token('keyword.operator', re`(?<=[\w')(*])\|(?=\[(?:${string}|[^\]"])*$)(?!.*\$)`),
      delimited('string.quoted.other.quotation', 'punctuation.definition.quotation', re`\|\[`, re`\]\|?`, [
        tokens(re`\G([A-Z][\w-]*)\|(?=\s)`, 'entity.name.type'),
        ...include('quoted-code'),
      ]),
    ],
  },
  'quoted-code': {
    patterns: [
      ...metavariables,
      // Brackets in a literal do not count. A quote with no partner on its line is an apostrophe.
      tokens(re`(${string}|'(?:(?!\]\|)[^'\\]|\\.)*+')`, metavariables),
      { begin: re`\[`, end: re`\]`, patterns: include('quoted-code') },
    ],
  },

  splice: {
    patterns: [
      ...include('expression'),
      ...[brackets.round, brackets.square, brackets.curly].map((each) => pair(each, 'splice')),
    ],
  },
  'angle-splice': { patterns: [pair(brackets.angle, 'angle-splice'), ...include('splice')] },
});
