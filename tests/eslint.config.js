// For the whole tree: scripts/lint-js runs ESLint from the root with this file.
import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default [
  {ignores: ['build*/', '**/dist/']},
  js.configs.recommended,
  ...typescript.configs.strict.map((config) => ({...config, files: ['**/*.ts']})),
  {
    // Tests hand functions to the browser, so one file may hold code for both.
    languageOptions: {globals: {...globals.node, ...globals.browser}},
    rules: {eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error'},
  },
];
