// Highlights text with the extension's built grammars, by the libraries that VS Code itself uses.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { createRequire } = require('node:module');

const extension = path.join(__dirname, '../../editors/vscode');
const load = createRequire(path.join(extension, 'package.json'));
const oniguruma = load('vscode-oniguruma');
const textmate = load('vscode-textmate');
const { contributes } = load('./package.json');

const wasm = fs.readFileSync(load.resolve('vscode-oniguruma/release/onig.wasm'));
const registry = new textmate.Registry({
  onigLib: oniguruma.loadWASM(wasm).then(() => oniguruma),
  loadGrammar: async (scope) => load(contributes.grammars.find(({ scopeName }) => scopeName === scope).path),
});

/** Returns the language of a file, or nothing if the extension has none for it. */
const languageOf = (file) =>
  contributes.languages.find(({ extensions }) => extensions.includes(path.extname(file)))?.id;

/** Returns the tokens of `text`, each with its offsets and its scopes from the outside in, less the root scope. */
async function highlight(language, text) {
  const grammar = await registry.loadGrammar(`source.${language}`);
  const result = [];
  let state = textmate.INITIAL;
  let offset = 0;
  for (const line of text.split('\n')) {
    const { tokens, ruleStack } = grammar.tokenizeLine(line.replace(/\r$/, ''), state);
    for (const { startIndex, endIndex, scopes } of tokens) {
      const end = offset + Math.min(endIndex, line.length);
      result.push({ start: offset + startIndex, end, scopes: scopes.slice(1) });
    }
    state = ruleStack;
    offset += line.length + 1;
  }
  return { tokens: result, depth: state.depth };
}

// Only the next keyword ends a section, or an expression in an attribute grammar. None of these ends anything else.
const nextKeyword = { stratego: 'strategies', sdf3: 'sorts', tram: '', rec: 'END-SPEC', ari: '', ag: 'WRAPPER' };

/** Whether `text` leaves no comment, string, quotation or block open. */
async function endsAtTopLevel(language, text) {
  return (await highlight(language, `${text}\n${nextKeyword[language]}`)).depth === 1;
}

module.exports = { extension, contributes, languageOf, highlight, endsAtTopLevel };
