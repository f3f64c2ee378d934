// Writes dist/: the grammars as JSON, the client in one file with its libraries, and the licences of all that.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const esbuild = require('esbuild');
const manifest = require('./package.json');

process.chdir(__dirname);
fs.rmSync('dist', { recursive: true, force: true });

const { metafile } = esbuild.buildSync({
  absWorkingDir: __dirname,
  entryPoints: ['src/extension.js'],
  outfile: manifest.main,
  bundle: true,
  platform: 'node',
  target: 'node18',
  external: ['vscode'],
  metafile: true,
});

for (const { language, path: file } of manifest.contributes.grammars) {
  fs.writeFileSync(file, JSON.stringify(require(`./grammars/${language}`)));
}

const packages = new Set(Object.keys(metafile.inputs).flatMap((file) => file.match(/^.*node_modules\/[^/]+/) ?? []));
const notices = [...packages].sort().map((folder) => {
  const licence = fs.readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
  const text = fs.readFileSync(path.join(folder, licence), 'utf8');
  return `This extension includes ${path.basename(folder)}:\n\n${text}`;
});
fs.writeFileSync('dist/LICENSE.txt', [fs.readFileSync('../../LICENSE', 'utf8'), ...notices].join('\n\n'));
