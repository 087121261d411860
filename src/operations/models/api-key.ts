import * as z from 'zod/mini';
import { TacitError } from '../../core/errors.js';
import { defineOperation } from '../operation.js';
import { keyStateName, ROLES, urlOf } from './endpoints.js';

export const setApiKey = defineOperation({
  summary: "Keep the summarizer's or the embedder's API key in the encrypted user store; `null` removes it",
  effect: 'manage',
  local: true,
  input: z.strictObject({ role: z.enum(ROLES), key: z.nullable(z.string()) }),
  output: () => z.object({ server: z.string(), stored: z.boolean() }),
  async run(workspace, { role, key }) {
    const url = urlOf(workspace, role);
    if (key !== null && !/^[!-~]{1,8192}$/.test(key.trim())) {
      throw new TacitError('invalid_input', 'An API key is one word of ASCII characters. Nothing was stored.');
    }
    (await workspace.storeFor('user')).setState(keyStateName(url), key?.trim());
    return { server: url.origin, stored: key !== null };
  },
});
