// Covers the whole repository, so run it from the root: `make lint-js`.
import js from '@eslint/js';
import globals from 'globals';

const htmlSink = 'Text from pages and agents must stay text: build nodes instead.';

export default [
  { ignores: ['**/node_modules/', 'dist/', '.tools/'] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: ['error', 'smart'],
      'no-var': 'error',
      'prefer-const': 'error',
    },
  },
  {
    ignores: ['shim/src/**'],
    languageOptions: { globals: globals.node },
  },
  {
    files: ['shim/src/boot/*.js'],
    languageOptions: { sourceType: 'script' },
  },
  {
    files: ['shim/src/**'],
    rules: {
      'max-lines': ['error', 400],
      'no-eval': 'error',
      'no-implied-eval': 'error',
      'no-new-func': 'error',
      'no-restricted-properties': [
        'error',
        { property: 'insertAdjacentHTML', message: htmlSink },
        { object: 'document', property: 'write', message: htmlSink },
      ],
      'no-restricted-syntax': [
        'error',
        { selector: 'AssignmentExpression[left.property.name=/^(inner|outer)HTML$/]', message: htmlSink },
        {
          selector: 'VariableDeclarator + VariableDeclarator[id.type=/Pattern$/]',
          message: 'The minifier would move this to the front. Give it a declaration of its own.',
        },
        {
          selector: 'ExportNamedDeclaration[declaration=null][specifiers.length=0]',
          message: 'The minifier turns an empty export into a syntax error.',
        },
      ],
    },
  },
  {
    // Boot runs before the page's scripts, and the connection page has none.
    files: ['shim/src/**'],
    ignores: ['shim/src/boot/*.js', 'shim/src/bridge/{connect,page}.js'],
    rules: {
      'no-restricted-globals': [
        'error',
        ...['Map', 'Set', 'URL', 'Request', 'FormData', 'Event'].map((name) => ({ name, message: 'A page may replace it: use host.builtins.' })),
      ],
    },
  },
];
