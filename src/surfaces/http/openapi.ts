import type { Operation } from '../../operations/operation.js';
import { loadOperation, OPERATION_NAMES } from '../../operations/registry.js';
import { VERSION } from '../../version.js';
import { consentParameters } from './consent.js';
import { remoteOperation } from './remote.js';
import { jsonSchemaOf, parametersOf, SHORTCUTS } from './shortcuts.js';

const json = (schema: object): object => ({ content: { 'application/json': { schema } } });
const text = { type: 'string' };

const COMPONENTS = {
  securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
  parameters: {
    author: {
      name: 'Tacit-Author',
      in: 'header',
      description: 'Who is writing: `agent` when the text comes from a model',
      schema: { enum: ['user', 'agent'], default: 'user' },
    },
    session: {
      name: 'Tacit-Session',
      in: 'header',
      description: 'The conversation that session memory belongs to',
      schema: text,
    },
  },
  responses: {
    failure: {
      description: 'A failure, with a stable code',
      ...json({
        type: 'object',
        required: ['error'],
        properties: {
          error: {
            type: 'object',
            required: ['code', 'message'],
            properties: { code: text, message: text, hint: text },
          },
        },
      }),
    },
  },
};

const describe = (operationId: string, { summary, effect, output }: Operation, parameters: object[]): object => ({
  operationId,
  summary,
  tags: [effect],
  parameters: [
    ...parameters,
    ...Object.keys(COMPONENTS.parameters).map((name) => ({ $ref: `#/components/parameters/${name}` })),
  ],
  responses: {
    200: { description: 'The result', ...json(jsonSchemaOf(output(), 'output')) },
    default: { $ref: '#/components/responses/failure' },
  },
});

export async function openApiDocument(origin: string): Promise<object> {
  const paths: Record<string, object> = {};
  for (const [path, name] of Object.entries(SHORTCUTS)) {
    const operation = await remoteOperation(name);
    const parameters = parametersOf(operation).map(({ field, ...parameter }) => ({ ...parameter, in: 'query' }));
    paths[path] = { get: describe(`${name}ByUrl`, operation, parameters) };
  }
  for (const name of OPERATION_NAMES) {
    const operation = await loadOperation(name);
    if (operation.local) continue;
    const described = describe(name, operation, consentParameters(name, operation));
    const input = jsonSchemaOf(operation.input, 'input');
    const requestBody = { required: Boolean(input.required?.length), ...json(input) };
    paths[`/api/${name}`] = { post: { ...described, requestBody } };
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Tacit', version: VERSION },
    servers: [{ url: origin }],
    security: [{ token: [] }],
    paths,
    components: COMPONENTS,
  };
}
