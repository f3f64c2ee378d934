// Builds the rules of TextMate grammars. Regular expressions are strings in Oniguruma's syntax, and see one line at a
// time. Of the rules that match on a line, the leftmost wins, and then the first in its list.
'use strict';

const re = String.raw;

/** Returns an expression that matches any of the space-separated words. */
const anyOf = (words) => `(?:${words.trim().split(/\s+/).join('|')})`;

const include = (...names) => names.map((name) => ({ include: `#${name}` }));

/** Numbers the groups from 1. Each is a scope, a list of rules for the group's text, or null. */
function captures(groups) {
  const entry = (group, index) => [index + 1, Array.isArray(group) ? { patterns: group } : { name: group }];
  return Object.fromEntries(groups.map((group, index) => group && entry(group, index)).filter(Boolean));
}

const token = (name, match, ...groups) => ({ name, match, captures: captures(groups) });
const tokens = (match, ...groups) => ({ match, captures: captures(groups) });

/** A region between two delimiters, which have the scope `punctuation` with `.begin` and `.end`. */
const delimited = (name, punctuation, begin, end, patterns = []) => ({
  name,
  begin,
  end,
  beginCaptures: { 0: { name: `${punctuation}.begin` } },
  endCaptures: { 0: { name: `${punctuation}.end` } },
  patterns,
});

/** A region from the keywords in `begin` to just before `next`. */
const section = (begin, next, patterns) => ({
  name: 'meta.section',
  begin,
  beginCaptures: { 0: { name: 'keyword.other.section' } },
  end: `(?=${next})`,
  patterns,
});

/** The rules for the text of a comment, in which `pleach test` finds its tests. */
const commentText = [token('keyword.other.test', re`(?i)\btest:`)];

const lineComment = (mark) => token('comment.line', `(${mark})(.*)`, 'punctuation.definition.comment', commentText);

const blockComment = delimited('comment.block', 'punctuation.definition.comment', re`/\*`, re`\*/`, commentText);

/** Completes a grammar. Each scope gets the language as its last part, as TextMate's conventions ask. */
function grammar(language, patterns, repository = {}) {
  const suffix = (key, value) => (key === 'name' || key === 'contentName' ? `${value}.${language}` : value);
  return { scopeName: `source.${language}`, ...JSON.parse(JSON.stringify({ patterns, repository }, suffix)) };
}

module.exports = {
  re, anyOf, include, captures, token, tokens, delimited, section, lineComment, blockComment, grammar,
};
