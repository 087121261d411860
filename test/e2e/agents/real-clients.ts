import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { npmPackage, toolsFolder } from '../../support/tools.js';
import { standInModel } from './stand-in-model.js';

export const CLIENTS = {
  copilot: {
    package: '@github/copilot',
    version: '1.0.102',
    env: (url) => ({
      COPILOT_OFFLINE: 'true',
      COPILOT_AUTO_UPDATE: 'false',
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: 'unused',
      COPILOT_MODEL: 'stand-in',
      // It unpacks itself here, which is slow in each new home folder.
      XDG_CACHE_HOME: toolsFolder('copilot-cache'),
    }),
    args: (prompt) => ['--silent', '--allow-tool', 'tacit', '--prompt', prompt],
    read: (path) => ({ tool: /^view$/, args: { path } }),
  },
  claude: {
    package: '@anthropic-ai/claude-code',
    version: '2.1.361',
    program: `@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude`,
    env: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: 'unused',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_AUTOUPDATER: '1',
      DISABLE_TELEMETRY: '1',
    }),
    args: (prompt) => ['--print', prompt],
    read: (file_path) => ({ tool: /^Read$/, args: { file_path } }),
  },
  codex: {
    package: '@openai/codex',
    version: '0.182.0',
    env: () => ({ STAND_IN_KEY: 'unused' }),
    args: (prompt, url) => [
      'exec',
      ...[
        'model="stand-in"',
        'model_provider="local"',
        `model_providers.local={name="local",base_url="${url}/v1",env_key="STAND_IN_KEY",wire_api="responses"}`,
        'check_for_update_on_startup=false',
        'analytics.enabled=false',
        // Otherwise Codex does not wait for the server on a busy machine.
        'mcp_servers.tacit.required=true',
      ].flatMap((setting) => ['--config', setting]),
      prompt,
    ],
    read: (path) => ({ tool: /exec_command$/, args: { cmd: `cat ${path}` } }),
  },
  gemini: {
    package: '@google/gemini-cli',
    version: '0.72.0',
    env: (url) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: 'unused', GEMINI_CLI_TRUST_WORKSPACE: 'true' }),
    args: (prompt) => ['--model', 'gemini-2.5-flash', '--prompt', prompt],
    read: (file_path) => ({ tool: /^read_file$/, args: { file_path } }),
  },
};

const modulesOf = (name) => npmPackage(CLIENTS[name].package, CLIENTS[name].version);

export const installClients = () => Object.keys(CLIENTS).forEach(modulesOf);

/** What Gemini CLI needs in its settings to run without a login and without calling home. */
export function prepareGemini(home) {
  const settings = {
    security: { auth: { selectedType: 'gemini-api-key' } },
    privacy: { usageStatisticsEnabled: false },
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  };
  mkdirSync(join(home, '.gemini'));
  writeFileSync(join(home, '.gemini', 'settings.json'), JSON.stringify(settings, null, 2));
}

/** Nothing of Tacit's is in the environment. A request for any other host goes to the stand-in, which refuses it. */
function startClient(name, args, { cwd, home, url }) {
  const { program = `.bin/${name}`, env } = CLIENTS[name];
  const proxies = { HTTPS_PROXY: url, HTTP_PROXY: url, NO_PROXY: '127.0.0.1' };
  const PATH = `${dirname(process.execPath)}:/usr/bin:/bin`;
  return spawn(join(modulesOf(name), program), args, {
    cwd,
    env: { HOME: home, PATH, LANG: 'C.UTF-8', SHELL: '/bin/bash', ...proxies, ...env(url) },
    timeout: 100_000,
  });
}

/** Has one exchange, and returns what the model received at each step. */
export async function chat(name, place, prompt, steps, moreArgs = []) {
  const { url, turns } = await standInModel(steps);
  const child = startClient(name, [...CLIENTS[name].args(prompt, url), ...moreArgs], { ...place, url });
  child.stdin.end();
  const [[status], stdout, stderr] = await Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)]);
  if (status !== 0) throw new Error(`${name} exited with ${status}:\n${stdout}\n${stderr}`);
  return turns;
}

/** Does what a user does under `/hooks`, through Codex's own interface for editors. */
export async function trustCodexHooks(place) {
  const { url } = await standInModel([]);
  const child = startClient('codex', ['app-server'], { ...place, url });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  async function request(method, params) {
    child.stdin.write(`${JSON.stringify({ id: method, method, params })}\n`);
    for (;;) {
      const { id, result, error } = JSON.parse((await lines.next()).value);
      if (error) throw new Error(error.message);
      if (id === method) return result;
    }
  }
  try {
    await request('initialize', { clientInfo: { name: 'test', version: '1' } });
    const { hooks } = (await request('hooks/list', { cwds: [place.cwd] })).data[0];
    const value = Object.fromEntries(hooks.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]));
    await request('config/value/write', { keyPath: 'hooks.state', value, mergeStrategy: 'upsert' });
  } finally {
    child.stdin.end();
    await once(child, 'close');
  }
}
