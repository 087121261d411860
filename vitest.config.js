import { configDefaults, defineConfig } from 'vitest/config';

const project = (name, include, options) => ({
  test: { name, include: [include], testTimeout: 120_000, hookTimeout: 900_000, ...options },
});

export default defineConfig({
  test: {
    globalSetup: 'test/support/build.ts',
    maxWorkers: 2,
    projects: [
      project('unit', 'test/**/*.test.ts', { exclude: [...configDefaults.exclude, 'test/e2e/**', 'test/vscode/**'] }),
      project('e2e', 'test/e2e/**/*.test.ts'),
      project('vscode', 'test/vscode/**/*.test.ts', {
        fileParallelism: false,
        globalSetup: 'test/vscode/support/package.ts',
      }),
    ],
  },
});
