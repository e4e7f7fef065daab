import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['target', 'fuzz', 'python'] },
  js.configs.recommended,
  {
    // These scripts share one scope, whose names tsc checks.
    files: ['src/server/page/*.js'],
    languageOptions: { sourceType: 'script' },
    rules: { 'no-undef': 'off', 'no-unused-vars': ['error', { vars: 'local' }], eqeqeq: 'error', 'prefer-const': 'error' },
  },
  { files: ['tests/browser/*.mjs'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
