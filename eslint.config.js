import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** Forbids static and dynamic imports of the given layers, and of `vscode`. */
const layer = (files, above, moreRules = {}) => {
  const regex = ['^vscode$', ...above.map((folder) => `^\\..*\\x2f${folder}\\x2f`)].join('|');
  const message = 'Imports point downward only: see docs/architecture.md.';
  return {
    files: [files],
    rules: {
      'no-restricted-imports': ['error', { patterns: [{ regex, message }] }],
      'no-restricted-syntax': ['error', { selector: `ImportExpression[source.value=/${regex}/]`, message }],
      ...moreRules,
    },
  };
};

const silent = { 'no-console': 'error' };
const isolated = {
  ...silent,
  'no-restricted-properties': [
    'error',
    ...['env', 'exit', 'stdin', 'stdout', 'stderr'].map((property) => ({ object: 'process', property })),
  ],
};

export default defineConfig(
  { ignores: ['**/dist', '.cache', 'test/fixtures'] },
  js.configs.recommended,
  typescript.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: { '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }] },
  },
  {
    files: ['{src,ui,extension}/**/*.{ts,tsx}'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { '@typescript-eslint/explicit-module-boundary-types': 'error' },
  },
  {
    files: ['test/**'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: "ExpressionStatement > CallExpression[callee.object.name='fc'][callee.property.name='assert']",
          message: 'A property that is not awaited cannot fail its test.',
        },
      ],
    },
  },
  // The registry's types are inferred from these tables of loaders.
  {
    files: ['src/operations/*/index.ts', 'src/operations/jobs/handlers.ts'],
    rules: { '@typescript-eslint/explicit-module-boundary-types': 'off' },
  },
  layer('src/surfaces/**', ['extension', 'ui']),
  layer('src/operations/**', ['extension', 'ui', 'surfaces'], silent),
  layer('src/adapters/**', ['extension', 'ui', 'surfaces', 'operations'], silent),
  layer('src/core/**', ['extension', 'ui', 'surfaces', 'operations', 'adapters'], isolated),
);
