// Tram, after src/trs/tokens.cpp.
'use strict';

const { re, token, lineComment, grammar } = require('./rules');

const rest = '[A-Za-z0-9.]*+';

module.exports = grammar('tram', [
  lineComment('!'),
  token('constant.character', re`'(?:.'|$)|^'(?=\s*[,)])`), // A line break can be quoted too.
  token('constant.numeric', re`#(?:0x\h+|-?[0-9]+)`),
  token('constant.other.kept', '%[0-9]*'),
  token('keyword.control', re`if(?![A-Za-z0-9.]|\s*\()`), // `if(` calls a function of that name.
  token('variable.other', `[A-Z*&]${rest}`),
  token('entity.name.function', re`[a-z@$]${rest}(?=\s*\()`),
  token('constant.other.symbol', `[a-z@$]${rest}`),
  token('keyword.operator', '<>|='),
]);
