// REC, after src/trs/tokens.cpp and rec_parser.cpp. Only its declaration tells a variable from a constant, so the two
// look alike in rules.
'use strict';

const { re, anyOf, token, tokens, section, lineComment, grammar } = require('./rules');

const name = `[A-Za-z0-9_][A-Za-z0-9_'"]*+`;
const words = (list) => `${anyOf(list)}(?![A-Za-z0-9_'"])`;
const sectionWord = words('SORTS CONS OPNS VARS RULES EVAL END-SPEC');

const comment = lineComment('#');
const operator = token('keyword.operator', '->|<>|[=:]');

/** A section in which each line declares names before a colon, and has sorts after it. */
const declarations = (keyword, scope) => section(words(keyword), sectionWord, [
  comment,
  token(scope, re`${name}(?=[^:#]*:)`),
  token('entity.name.type', name),
  operator,
]);

module.exports = grammar('rec', [
  comment,
  section(words('REC-SPEC'), sectionWord, [comment, token('entity.name.namespace', name), operator]),
  section(words('SORTS'), sectionWord, [comment, token('entity.name.type', name)]),
  declarations('CONS', 'entity.name.function.constructor'),
  declarations('OPNS', 'entity.name.function'),
  declarations('VARS', 'variable.other'),
  token('keyword.other.section', sectionWord),
  token('keyword.control', re`${words('and-if')}|${words('if')}(?!\s*\()`), // `if(` calls a function of that name.
  tokens(re`(${name})(?=\s*\()`, 'entity.name.function.call'),
  token('meta.identifier', name),
  operator,
]);
