// As much of VS Code's API as it takes to activate the extension, open documents and receive diagnostics.
'use strict';

const assert = require('node:assert/strict');
const { once, EventEmitter } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { fileURLToPath, pathToFileURL } = require('node:url');
const { compileFunction } = require('node:vm');

/** Adds each member that `known` lacks: a class if its name has a capital, or else a function that does nothing. */
const lenient = (known) => new Proxy(known, {
  get: (target, key) => (key in target ? target[key] : (target[key] = /^[A-Z]/.test(String(key))
    ? class {}
    : () => ({ dispose() {} }))),
});

function event() {
  const listeners = new Set();
  const subscribe = (listener) => {
    listeners.add(listener);
    return { dispose: () => listeners.delete(listener) };
  };
  return Object.assign(subscribe, { fire: (value) => Promise.all([...listeners].map((listener) => listener(value))) });
}

const uriOf = (file) => ({ scheme: 'file', fsPath: file, path: file, toString: () => pathToFileURL(file).href });

/** Activates the extension in `unpacked` until the test `context` ends. Returns what a user can do and see. */
async function loadExtension(context, unpacked, { folder, settings, isTrusted }) {
  const manifest = require(path.join(unpacked, 'package.json'));
  const defaults = manifest.contributes.configuration.properties;
  const commands = new Map();
  const published = new Map();
  const publications = new EventEmitter();
  const errors = [];
  const log = (text) => process.stderr.write(`${text}\n`);

  const workspace = lenient({
    isTrusted,
    workspaceFolders: [{ uri: uriOf(folder), name: 'folder' }],
    textDocuments: [],
    notebookDocuments: [],
    getConfiguration: () => ({ get: (key) => settings[key] ?? defaults[`pleach.${key}`]?.default }),
    onDidOpenTextDocument: event(),
    onDidGrantWorkspaceTrust: event(),
  });
  const vscode = lenient({
    version: manifest.engines.vscode.slice(1),
    env: { appName: 'stand-in', language: 'en' },
    workspace,
    window: lenient({
      createOutputChannel: () => lenient({ append: log, appendLine: log }),
      showErrorMessage: async (message) => void errors.push(message),
      tabGroups: lenient({ all: [] }),
    }),
    commands: { registerCommand: (id, action) => commands.set(id, action) && { dispose() {} } },
    languages: lenient({
      match: (selector, document) => Number(selector.some(({ language }) => language === document.languageId)),
      createDiagnosticCollection: () => lenient({
        set(uri, diagnostics) {
          published.set(uri.fsPath, diagnostics);
          publications.emit('set');
        },
      }),
    }),
    Uri: { file: uriOf, parse: (text) => uriOf(fileURLToPath(text)) },
    CodeActionKind: lenient({ Empty: lenient({ append: () => vscode.CodeActionKind.Empty }) }),
    CancellationTokenSource: class {
      token = { isCancellationRequested: false };
      cancel() {}
    },
    Diagnostic: class {
      constructor(range, message) {
        this.message = message;
      }
    },
    EventEmitter: class {
      event = event();
      fire = this.event.fire;
      dispose() {}
    },
  });

  // The package may need nothing but VS Code and Node itself.
  const module = { exports: {} };
  const load = (name) => (name === 'vscode' ? vscode : require(name.startsWith('node:') ? name : `node:${name}`));
  const source = fs.readFileSync(path.join(unpacked, manifest.main), 'utf8');
  compileFunction(source, ['module', 'exports', 'require'])(module, module.exports, load);
  context.after(module.exports.deactivate);
  await module.exports.activate({ subscriptions: [] });

  return {
    errors,
    run: (id) => commands.get(id)(),
    open(file, languageId, text) {
      const document = { uri: uriOf(path.join(folder, file)), languageId, version: 1, getText: () => text };
      workspace.textDocuments.push(document);
      return workspace.onDidOpenTextDocument.fire(document);
    },
    trust() {
      workspace.isTrusted = true;
      return workspace.onDidGrantWorkspaceTrust.fire();
    },
    /** Waits until the file has diagnostics, unless an error has been shown. */
    async diagnostics(file) {
      assert.deepEqual(errors, []);
      while (!published.get(path.join(folder, file))?.length) await once(publications, 'set');
      return published.get(path.join(folder, file));
    },
  };
}

module.exports = { loadExtension };
