import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { manifest } from '../../extension/manifest/manifest.js';
import { sandbox } from '../support/sandbox.js';

const { commands, configuration, languageModelTools, walkthroughs } = manifest.contributes;

test("its tools are the MCP server's, with `maxResults` for `limit`", async () => {
  const { tools } = await (await sandbox({ TACIT_SESSION: 'one' }).mcp()).listTools();
  const argumentsOf = ({ properties }) => Object.keys(properties).filter((name) => name !== 'folder');
  const declared = languageModelTools.map(({ name, modelDescription, inputSchema }) => [
    name,
    modelDescription,
    argumentsOf(inputSchema)
      .map((each) => each.replace('maxResults', 'limit'))
      .sort(),
  ]);
  expect(declared).toEqual(
    tools.map(({ name, description, inputSchema }) => [`tacit_${name}`, description, argumentsOf(inputSchema).sort()]),
  );
});

test('its settings and their defaults are those of `tacit config`', () => {
  const declared = Object.entries(configuration.properties).map(([name, property]) => [name, property.default]);
  expect(declared).toEqual(
    sandbox({ TACIT_WORKER: '' })
      .tacit('config')
      .settings.map(({ name, value }) => [`tacit.${name}`, value]),
  );
});

test('no workspace can set a command, an address, a provider or a place for data', () => {
  const guarded = Object.entries(configuration.properties).filter(([name]) =>
    /(command|url|folder|remote|key|\.store|\.embedder|\.summarizer)$/i.test(name),
  );
  expect(guarded.length).toBeGreaterThan(5);
  expect(guarded.filter(([, { scope }]) => scope !== 'machine')).toEqual([]);
});

test('it uses no proposed API, and names only commands and files that exist', () => {
  expect(manifest).not.toHaveProperty('enabledApiProposals');
  const linked = [...JSON.stringify(manifest).matchAll(/command:(tacit\.\w+)/g)].map(([, command]) => command);
  expect(commands.map(({ command }) => command)).toEqual(expect.arrayContaining(linked));
  const files = [manifest.icon, ...walkthroughs[0].steps.map(({ media }) => media.markdown)];
  expect(files.filter((file) => !existsSync(`extension/${file}`))).toEqual([]);
});
