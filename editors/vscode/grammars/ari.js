// The ARI format, after src/trs/tokens.cpp and ari.cpp. A keyword is one only at the head of a top-level form.
'use strict';

const { re, include, captures, token, tokens, delimited, lineComment, grammar } = require('./rules');

const name = re`(?:\|[^|]+\||[^\s(),;|"][^\s(),;|]*+)`;

/** A top-level form that starts with `keyword`. */
const form = (keyword, patterns) => ({
  name: 'meta.form',
  begin: re`\(\s*(${keyword})(?![^\s(),;|])`,
  beginCaptures: captures(['keyword.other']),
  end: re`\)`,
  patterns: [...include('comment'), ...patterns, ...include('term')],
});

module.exports = grammar('ari', [
  form('format', [token('constant.language', name)]),
  form('fun', [tokens(re`\G\s*(${name})`, 'entity.name.function'), token('constant.numeric', re`[0-9]+(?![^\s)])`)]),
  form('rule|meta-info|sort', []),
  ...include('comment', 'term'),
], {
  comment: lineComment(';'),
  term: {
    patterns: [
      delimited('string.quoted.double', 'punctuation.definition.string', '"', '"'),
      {
        begin: re`\(\s*(?:(=)(?=\s)|(${name}))?`,
        beginCaptures: captures(['keyword.operator', 'entity.name.function.call']),
        end: re`\)`,
        patterns: include('comment', 'term'),
      },
      token('entity.other.attribute-name', `:${name}`),
      token('meta.identifier', name),
    ],
  },
});
