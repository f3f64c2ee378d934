// Attribute grammars, after src/ag/lexer.cpp and host_code.cpp. The rules for C++ are this file's own: an included
// grammar would neither see `@child.attribute` nor give up the brace that ends a block. They also tolerate Haskell.
'use strict';

const { re, anyOf, include, token, tokens, delimited, lineComment, blockComment, grammar } = require('./rules');

const rest = "[A-Za-z0-9_']*+";
const [lower, upper] = [`[a-z]${rest}`, `[A-Z]${rest}`];
const words = (list) => `${anyOf(list)}(?![A-Za-z0-9_'])`;

const declarationWords = `DATA RECORD ATTR SEM TYPE INCLUDE EXTENDS SET DERIVING WRAPPER NOCATAS PRAGMA MODULE
  INCREMENTAL`;
const otherWords = 'USE ATTACH SEMPRAGMA UNIQUEREF INH SYN CHN AUGMENT AROUND MERGE AS UPDATE';
const ruleSign = '(?::=|<<-|<-|=(?![=>]))';

// An expression without braces ends where the indentation drops, which TextMate cannot see. Here it ends before a line
// that is not indented, or that starts like an alternative or a rule.
const target = re`(?:${lower}\s*:\s*)?(?:${lower})?\s*\.\s*(?:${lower}|_|\(.*\))|\(.*\b(?:lhs|loc)\..*\)`;
const afterExpression = re`^(?=\S|\s*\|\s*[A-Z(*]|\s*(?:${target})\s*(?:${ruleSign}|:)` +
  re`|\s*${words(`${declarationWords} SEMPRAGMA AUGMENT AROUND MERGE`)})`;

const escapes = [token('constant.character.escape', re`\\.`)];

module.exports = grammar('ag', [
  ...include('comment', 'block'),
  token('string.quoted.double', '"[^"]*"'),
  tokens(re`(?:(TYPE|SET)|^(type|set))\s+(${upper})(?:\s+${lower})*\s*(=)`,
    'keyword.other.declaration', 'keyword.other.declaration', 'entity.name.type', 'keyword.operator'),
  token('keyword.other.declaration', words(declarationWords)),
  token('keyword.other', words(otherWords)),
  token('support.type', words('SELF MAYBE EITHER MAP INTMAP INTSET')),
  token('keyword.other.block', re`${words('imports optpragmas toplevel datablock recblock')}(?=\s*(?:\{|$))`),
  // With --haskellsyntax the keywords are in lower case. Without it those are names, so their place must tell.
  token('keyword.other.declaration', re`^${words(declarationWords.toLowerCase())}(?=\s*[A-Z*({"])`),
  token('keyword.other', re`${words('inh syn chn')}(?=\s+[a-z])|${words('use')}(?=\s*\{)`),
  token('variable.language', words('lhs loc inst')),
  tokens(re`(\|)\s*(${upper})`, 'keyword.operator', 'entity.name.function.constructor'),
  token('entity.name.type', upper),
  token('variable.other.property', lower),
  {
    begin: ruleSign,
    beginCaptures: { 0: { name: 'keyword.operator' } },
    end: afterExpression,
    contentName: 'meta.embedded.expression',
    patterns: [token('keyword.other', re`${words('UPDATE update')}(?=\s*@)`), ...include('code')],
  },
  token('keyword.operator', re`=>|<=|->|::|/\\|[|:*<+~∷-]`),
], {
  comment: { patterns: [lineComment('--|//'), ...include('nested-comment')] },
  // In `USE {-} {-1}`, both are code.
  'nested-comment': delimited('comment.block', 'punctuation.definition.comment',
    re`\{-(?!\}|[^\s{}][^{}]*(?<!-)\})`, re`-\}`, include('nested-comment')),

  block: delimited('meta.embedded.block', 'punctuation.section.embedded', re`\{`, re`\}`, include('code')),

  code: {
    patterns: [
      lineComment('//'),
      blockComment,
      token('comment.line', re`(?<!\S)--+(?:\s[^{}]*|$)`), // Haskell's, in which braces count. C++ has `--i` and `i--`.
      { name: 'comment.block', begin: re`\{-(?=[\s#|-])`, end: re`-\}`, patterns: include('nested-comment') },
      { begin: re`\{`, end: re`\}`, patterns: include('code') },
      tokens(re`(?:(@(?:lhs|loc|inst)\b)|(@[a-z_]\w*))(?:\.([a-z_]\w*))?`,
        'variable.language', 'variable.other.property', 'variable.other.property'),
      { name: 'string.quoted.other.raw', begin: re`(?:u8|[uUL])?R"([^\s()\\]{0,16})\(`, end: re`\)\1"` },
      token('string.quoted.double', re`(?:u8|[uUL])?"((?:[^"\\]|\\.)*+)"`, escapes),
      token('string.quoted.single', re`(?:u8|[uUL])?'([^'\\]|\\.\w*)'`, escapes),
      tokens(re`^\s*(#\s*[a-z]+)(?:\s*(<[^>]*>))?`, 'keyword.control.directive', 'string.quoted.other.header'),
      token('constant.numeric', re`[0-9](?:[eEpP][+-]|[\w.'])*`),
      token('constant.language', words('true false nullptr this')),
      token('keyword.control', words(`break case catch continue default do else for goto if return switch throw try
        while`)),
      token('keyword.other', words(`alignof const_cast decltype delete dynamic_cast namespace new operator
        reinterpret_cast requires sizeof static_assert static_cast using`)),
      token('storage.type', words(`auto bool char class concept double enum float int long short signed struct template
        typedef typename union unsigned void`)),
      token('storage.modifier', words(`const consteval constexpr constinit explicit extern final friend inline mutable
        noexcept override private protected public static thread_local virtual volatile`)),
      token('entity.name.function.call', re`[A-Za-z_]\w*+(?=\()`),
      token('meta.identifier', `[A-Za-z_]${rest}`),
    ],
  },
});
