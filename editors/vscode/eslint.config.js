'use strict';

const { configs } = require('@eslint/js');

const node = ['__dirname', 'process'];

module.exports = [
  configs.recommended,
  {
    languageOptions: { sourceType: 'commonjs', globals: Object.fromEntries(node.map((name) => [name, 'readonly'])) },
    rules: { 'eqeqeq': 'error', 'max-len': ['error', 120], 'no-var': 'error', 'prefer-const': 'error' },
  },
];
