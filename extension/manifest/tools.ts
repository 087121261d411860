import * as z from 'zod/mini';
import { EDITOR_TOOLS } from '../../src/surfaces/editor/tools.js';
import { jsonSchemaOf } from '../../src/surfaces/tools/tools.js';

const capitalized = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

const folder = z.optional(
  z.string().register(z.globalRegistry, { description: 'Workspace folder name, if there are several' }),
);

export const toolContributions = Object.entries(EDITOR_TOOLS).map(([name, { description, input }]) => {
  const words = name.split('_').map(capitalized);
  return {
    name: `tacit_${name}`,
    displayName: `Tacit ${words.join(' ')}`,
    toolReferenceName: `tacit${words.join('')}`,
    canBeReferencedInPrompt: true,
    icon: '$(bookmark)',
    userDescription: description.split(/(?<=\.) /)[0],
    modelDescription: description,
    inputSchema: jsonSchemaOf(z.extend(input, { folder })),
    when: 'tacit.offerTools',
  };
});
