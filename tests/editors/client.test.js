// The client in the packaged extension, with a stand-in for VS Code's API and the real server, $PLEACH.
'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { after, test } = require('node:test');
const { loadExtension } = require('./vscode_stand_in');
const { name, version } = require('../../editors/vscode/package.json');

const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'pleach-editors-')));
after(() => fs.rmSync(scratch, { recursive: true }));

const vsix = path.join(__dirname, `../../editors/vscode/${name}-${version}.vsix`);
execFileSync('python3', ['-m', 'zipfile', '-e', vsix, scratch]);
const unpacked = path.join(scratch, 'extension');
const examples = path.join(__dirname, '../../examples');

/** Makes a workspace, and in it a `bin/pleach` that records the arguments of each server before `--stdio`. */
function makeWorkspace() {
  const folder = fs.mkdtempSync(path.join(scratch, 'work space-'));
  const log = path.join(folder, 'bin/pleach.log');
  fs.mkdirSync(path.join(folder, 'bin'));
  fs.writeFileSync(log, '');
  fs.writeFileSync(path.join(folder, 'bin/pleach'),
    '#!/bin/sh\necho "$*" | sed -n "s/ --stdio$//p" >>"$0.log"\nexec "$PLEACH" "$@"\n', { mode: 0o755 });
  return { folder, servers: () => fs.readFileSync(log, 'utf8').split('\n').slice(0, -1) };
}

test('the package holds each file that its manifest names', () => {
  const { main, contributes, capabilities } = require(path.join(unpacked, 'package.json'));
  const data = [...contributes.grammars, ...contributes.languages].map((each) => each.path ?? each.configuration);
  for (const file of data) JSON.parse(fs.readFileSync(path.join(unpacked, file), 'utf8'));
  assert.ok(fs.existsSync(path.join(unpacked, main)));
  assert.match(fs.readFileSync(path.join(unpacked, 'dist/LICENSE.txt'), 'utf8'), /includes vscode-languageclient/);
  assert.deepEqual(capabilities.untrustedWorkspaces.restrictedConfigurations,
    ['pleach.path', 'pleach.rules', 'pleach.arguments']);
});

test('the first document starts the server, and the command restarts it', async (context) => {
  const { folder, servers } = makeWorkspace();
  const settings = { path: 'bin/pleach', includeFolders: ['lib', '${workspaceFolder}/more'] };
  const editor = await loadExtension(context, unpacked, { folder, settings, isTrusted: true });
  await editor.open('a.py', 'python', 'pass\n');
  assert.deepEqual(servers(), []);

  await editor.open('a.str', 'stratego', 'module a\nstrategies\n  main = missing\n');
  const [diagnostic] = await editor.diagnostics('a.str');
  assert.match(diagnostic.message, /missing/);
  await editor.run('pleach.restart');
  assert.deepEqual(servers(), Array(2).fill(`lsp -I ${folder}/lib -I ${folder}/more`));
  assert.deepEqual(editor.errors, []);
});

test('a missing executable, another program or a wrong setting is reported once', async (context) => {
  const cases = [
    [{ path: 'no-such-pleach' }, /"no-such-pleach" was not found/],
    [{ path: scratch }, /cannot be run/],
    [{ path: 'false' }, /has no language server/],
    [{ path: process.env.PLEACH, rules: 'missing.str' }, /cannot read .*missing.str/],
  ];
  for (const [settings, message] of cases) {
    const editor = await loadExtension(context, unpacked, { folder: scratch, settings, isTrusted: true });
    await editor.open('a.trm', 'tram', '');
    await editor.open('b.trm', 'tram', '');
    assert.equal(editor.errors.length, 1);
    assert.match(editor.errors[0], message);
  }
});

test('no executable is taken from a workspace until it is trusted', async (context) => {
  for (const executable of ['bin/pleach', '${workspaceFolder}/bin/pleach']) {
    const { folder, servers } = makeWorkspace();
    process.env.HOME = scratch;
    const editor = await loadExtension(context, unpacked, { folder, settings: { path: executable }, isTrusted: false });
    await editor.open('a.trm', 'tram', '');
    assert.match(editor.errors[0], /was not found/);
    assert.deepEqual(servers(), []);
    await editor.trust();
    assert.deepEqual(servers(), ['lsp']);
  }
});

test('no lint rules run until the workspace is trusted', async (context) => {
  const { folder, servers } = makeWorkspace();
  const [grammar, rules] = [path.join(examples, 'syntax/Calc.sdf3'), path.join(examples, 'lint/python.str')];
  const settings = { path: path.join(folder, 'bin/pleach'), grammar, rules, arguments: ['--self'] };
  const editor = await loadExtension(context, unpacked, { folder, settings, isTrusted: false });
  await editor.open('a.trm', 'tram', '');
  await editor.open('a.py', 'python', 'print(not x in xs)\n');
  await editor.trust();
  assert.deepEqual(servers(), [`lsp --grammar ${grammar}`, `lsp --grammar ${grammar} --rules ${rules} --self`]);
  assert.match((await editor.diagnostics('a.py'))[0].message, /x not in xs/);
});
