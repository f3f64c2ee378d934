// Starts `pleach lsp` when the first document that it serves is open, and again whenever its settings change.
'use strict';

const { execFile } = require('node:child_process');
const vscode = require('vscode');
const { LanguageClient, TransportKind } = require('vscode-languageclient/node');
const { serverSetup } = require('./settings');

let outputChannel;
let client;
let hasTried = false; // Keeps a failure to start from being reported again for each document.
let queue = Promise.resolve();

/** Runs starts and stops one after another, so that there are never two servers. */
function enqueue(action) {
  queue = queue.then(action).catch((error) => outputChannel.appendLine(String(error)));
  return queue;
}

/** Runs the command with no input. */
function run(command, args, cwd) {
  return new Promise((resolve) => {
    const finish = (error, stdout, stderr) => resolve({ error, stdout, stderr });
    execFile(command, args, { cwd, timeout: 10_000 }, finish).stdin?.end();
  });
}

/** Returns why the server cannot start, if so. The client library would retry, and then report a broken pipe. */
async function findProblem({ command, args, cwd }) {
  const { error, stdout } = await run(command, ['lsp', '--help'], cwd);
  if (error?.code === 'ENOENT') return `"${command}" was not found. Install pleach, or set pleach.path.`;
  if (error && typeof error.code !== 'number') return `"${command}" cannot be run: ${error.message}`;
  if (!stdout.includes('pleach lsp')) {
    return `"${command}" has no language server. Set pleach.path to a pleach that has the command "lsp".`;
  }
  const trial = await run(command, args, cwd);
  return trial.error?.code === 2 ? trial.stderr.trim() : undefined; // A flag, or a file that one names, is wrong.
}

async function showProblem(message) {
  if (await vscode.window.showErrorMessage(message, 'Open Settings')) {
    await vscode.commands.executeCommand('workbench.action.openSettings', '@ext:pleach.pleach');
  }
}

async function startIfNeeded() {
  if (hasTried) return;
  const { workspace } = vscode;
  const folder = workspace.workspaceFolders?.find(({ uri }) => uri.scheme === 'file')?.uri.fsPath;
  const setup = serverSetup(workspace.getConfiguration('pleach'), folder, workspace.isTrusted);
  const { command, args, cwd, documentSelector } = setup;
  if (!workspace.textDocuments.some((document) => vscode.languages.match(documentSelector, document))) return;

  hasTried = true;
  const problem = await findProblem(setup);
  if (problem) {
    showProblem(problem); // Not awaited: the message may stay for ever.
    return;
  }
  const server = { command, args, transport: TransportKind.stdio, options: { cwd } };
  client = new LanguageClient('pleach', server, { documentSelector, outputChannel });
  await client.start();
}

async function stop() {
  const stopping = client;
  client = undefined;
  hasTried = false;
  await stopping?.dispose();
}

function restart() {
  enqueue(stop);
  return enqueue(startIfNeeded);
}

function activate(context) {
  const { workspace } = vscode;
  const serverSettings = ['path', 'includeFolders', 'grammar', 'grammarFiles', 'rules', 'arguments'];
  outputChannel = vscode.window.createOutputChannel('pleach');
  context.subscriptions.push(
    outputChannel,
    vscode.commands.registerCommand('pleach.restart', restart),
    workspace.onDidOpenTextDocument(() => enqueue(startIfNeeded)),
    workspace.onDidGrantWorkspaceTrust(restart),
    workspace.onDidChangeConfiguration((change) => {
      if (serverSettings.some((name) => change.affectsConfiguration(`pleach.${name}`))) restart();
    }),
  );
  return enqueue(startIfNeeded);
}

module.exports = { activate, deactivate: () => enqueue(stop) };
