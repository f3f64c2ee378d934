// SDF3, after src/sdf/syntax/. `[` opens a template only after the `=` of a context-free production.
'use strict';

const {
  re, anyOf, include, token, tokens, delimited, section, lineComment, blockComment, grammar,
} = require('./rules');

const word = re`[A-Za-z](?:[\w-]*\w)?`;
const words = (list) => re`${anyOf(list)}(?![\w/:]|-\w)`;
const path = re`(?:(?!/[/*])[\w./-])+`;
const sectionWord = words(`module imports sorts lexical context-free syntax priorities restrictions start-symbols
  templates template variables`);
const equals = '(?<![=<>!])=(?!=)';

// What may follow a template on its line: attributes, a comment, or the next production.
const afterTemplate = re`\s*(?:$|\{\s*[a-z"}]|//|/\*|%|${word}\s*[.=])`;

/** A template such as `<if <Exp> then <Stm>>`, whose placeholders have the same brackets as it has. */
function template(open, close) {
  return delimited('string.template', 'punctuation.definition.string', open, close, [
    token('constant.character.escape', re`${open}(?:\\u\h+|\\.)*${close}|\\(?:${open}|${close}|\\)`),
    delimited('meta.embedded.placeholder', 'punctuation.section.embedded', open, close, [
      token('entity.other.attribute-name', re`(?<=[;,])\s*[a-z]+`),
      ...include('symbols'),
    ]),
  ]);
}

const literal = (quote, name) => token(name, re`${quote}((?:[^${quote}\\]|\\.)*+)${quote}`,
  [token('constant.character.escape', re`\\(?:[0-9]{3}|.)`)]);

module.exports = grammar('sdf3', [
  ...include('comment'),
  tokens(re`(${words('module')})\s*(${path})?`, 'keyword.other.module', 'entity.name.namespace'),
  section(words('imports'), sectionWord, [...include('comment'), token('entity.name.namespace', path)]),
  section(re`context-free\s+${words('syntax')}|${words('templates')}`, sectionWord, include('right-side', 'symbols')),
  token('keyword.other.section', re`template\s+${words('options')}|${sectionWord}`),
  ...include('symbols'),
], {
  comment: { patterns: [lineComment('//|%%'), blockComment, token('comment.block', '%[^%]+%')] },

  // The template may start on a later line than the `=`. The region ends after it, or at the first other symbol.
  'right-side': {
    begin: equals,
    beginCaptures: { 0: { name: 'keyword.operator' } },
    end: re`(?<=[>\]])|(?=[^\s<\[/%])|(?=\[(?:\\.|[^\[\]\\])*+\](?!${afterTemplate}))`,
    patterns: [
      ...include('comment'),
      // Older grammars have no escapes, so that `<\>` is a backslash.
      token('string.template', re`(?:<[^<>\\]*\\>|\[[^\[\]\\]*\\\])(?=${afterTemplate})`),
      template('<', '>'),
      template(re`\[`, re`\]`),
    ],
  },

  symbols: {
    patterns: [
      ...include('comment'),
      literal('"', 'string.quoted.double'),
      literal("'", 'string.quoted.single'),
      token('keyword.operator', re`\[\[|\]\](?!\])`),
      delimited('constant.other.character-class', 'punctuation.definition.character-class', re`\[`, re`\]`, [
        token('constant.character.escape', re`\\(?:TOP|BOT|EOF|0x\h+|0b[01]+|[0-9]+|.)`),
        token('keyword.operator.range', '-'),
      ]),
      token('support.type', re`LAYOUT(?!\w)`),
      tokens(re`((?=[A-Z])${word})(?:\s?\.\s?(?!${sectionWord})(${word}))?`,
        'entity.name.type', 'entity.name.function.constructor'),
      token('keyword.other', words('keyword') + '|(?:tokenize|newlines)(?=\\s*:)'),
      token('storage.modifier', re`${anyOf(`left right assoc non-assoc non-nested bracket reject prefer avoid
        longest-match case-insensitive ignore-layout layout cons recover deprecated`)}(?![\w.-])`),
      token('support.function.layout', re`(?:pp-)?${words(`align-list align indent newline-indent-by newline-indent
        newline offside single-line`)}`),
      token('variable.parameter.label', re`${word}(?=\s*:)`),
      token('meta.identifier', word),
      token('constant.numeric', '[0-9]+'),
      token('keyword.operator', re`-/-|\\/|/\\|-(?:CF|LEX)\b|[=<>!]=|&&|[=*+?|~/<>!]`),
    ],
  },
});
