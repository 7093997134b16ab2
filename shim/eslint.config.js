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
];
