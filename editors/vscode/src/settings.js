// Turns the settings into the server's command line, and into the documents that it serves.
'use strict';

const os = require('node:os');
const path = require('node:path');
const manifest = require('../package.json');

/** VS Code's names for the languages that lint rules can be written for. */
const sourceLanguages = [
  'c', 'cpp', 'go', 'java', 'javascript', 'javascriptreact', 'json', 'jsonc', 'python', 'rust', 'typescript',
  'typescriptreact',
];

/**
 * Returns how to start the server, and the selector of its documents. Relative paths start at `folder`, if any.
 *
 * In a workspace that is not trusted, VS Code hides the workspace's own `path`, `rules` and `arguments`. But the
 * user's settings can lead into the workspace too, by a relative path or a relative entry of the PATH. So there, no
 * rules run, and both the executable and the working folder are taken from the home folder.
 */
function serverSetup(settings, folder, isTrusted) {
  const home = os.homedir();
  const base = folder ?? home;
  const cwd = isTrusted ? base : home;
  const resolve = (from, file) =>
    path.resolve(from, file.replace(/^~(?=$|\/)/, () => home).replace('${workspaceFolder}', () => from));

  const executable = settings.get('path') || 'pleach';
  const command = path.basename(executable) === executable ? executable : resolve(cwd, executable);
  const args = ['lsp', ...settings.get('includeFolders').flatMap((each) => ['-I', resolve(base, each)])];
  const filters = manifest.contributes.languages.map(({ id }) => ({ language: id }));
  if (settings.get('grammar')) {
    args.push('--grammar', resolve(base, settings.get('grammar')));
    // A selector's glob is matched against the whole path.
    const anywhere = (glob) => (glob.startsWith('**') || path.isAbsolute(glob) ? glob : `**/${glob}`);
    filters.push(...settings.get('grammarFiles').map((glob) => ({ pattern: anywhere(glob) })));
  }
  if (settings.get('rules') && isTrusted) {
    args.push('--rules', resolve(base, settings.get('rules')));
    filters.push(...sourceLanguages.map((language) => ({ language })));
  }
  if (isTrusted) args.push(...settings.get('arguments')); // They may hold `--rules`.
  const documentSelector = ['file', 'untitled'].flatMap((scheme) => filters.map((filter) => ({ scheme, ...filter })));
  return { command, args, cwd, documentSelector };
}

module.exports = { serverSetup };
