import { TacitError } from '../../core/errors.js';
import type { Workspace } from '../workspace/workspace.js';

export const ROLES = ['summarizer', 'embedder'] as const;
export type Role = (typeof ROLES)[number];

/** A provider's own address, and the variable that usually holds the key for that address. */
const PROVIDERS: Record<string, { url?: string; variable?: string; needsKey?: boolean }> = {
  openai: { url: 'https://api.openai.com/v1', variable: 'OPENAI_API_KEY', needsKey: true },
  anthropic: { url: 'https://api.anthropic.com/v1', variable: 'ANTHROPIC_API_KEY', needsKey: true },
  azure: { variable: 'AZURE_OPENAI_API_KEY', needsKey: true },
  ollama: { url: 'http://127.0.0.1:11434' },
  compatible: {},
};

export function urlOf(
  { settings }: Workspace,
  role: Role,
  name: string = settings[role],
  address = settings[`${role}Url`],
): URL {
  const provider = PROVIDERS[name];
  if (!provider) {
    throw new TacitError('invalid_input', `The ${role} is "${name}", which has no address or key.`, {
      hint: `Choose a provider first, as in \`tacit config set ${role} openai\`.`,
    });
  }
  const url = URL.parse(address.trim() || (provider.url ?? ''));
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url;
  throw new TacitError(
    'invalid_input',
    `The setting \`${role}Url\` must be an http:// or https:// address without a password.`,
  );
}

/** A stored key belongs to one server, so that a changed setting cannot send it to another. */
export const keyStateName = (url: URL): string => `apiKey ${url.origin}`;

export async function endpointOf(workspace: Workspace, role: Role): Promise<{ url: string; apiKey?: string }> {
  const { settings, env } = workspace;
  const url = urlOf(workspace, role);
  const { url: ownUrl, variable = '', needsKey } = PROVIDERS[settings[role]]!;
  const isOwn = !ownUrl || new URL(ownUrl).origin === url.origin;
  const ownVariable = `TACIT_${role.toUpperCase()}_KEY`;
  const apiKey =
    env[ownVariable]?.trim() ||
    (await workspace.existingStore('user'))?.state<string>(keyStateName(url)) ||
    (isOwn && env[variable]?.trim()) ||
    undefined;
  if (apiKey || !(needsKey && isOwn)) return { url: url.href, apiKey };
  throw new TacitError('unavailable', `There is no API key for ${url.host}.`, {
    hint: `Run \`tacit model key ${role}\`, or set ${ownVariable}.`,
  });
}
