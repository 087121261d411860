import * as z from 'zod/mini';
import type { Operation } from '../../operations/operation.js';

/** Operations that are also a GET, with their input in the query string. */
export const SHORTCUTS = { '/query': 'recall', '/context': 'context' };

type Schema = z.core.JSONSchema.JSONSchema;

export const jsonSchemaOf = (schema: z.ZodMiniType, io: 'input' | 'output'): Schema => {
  const { $schema, ...body } = z.toJSONSchema(schema, { io, unrepresentable: 'any' });
  return body;
};

export function parametersOf({
  input,
}: Operation): { name: string; field: string; required: boolean; schema: Schema }[] {
  const { properties = {}, required = [] } = jsonSchemaOf(input, 'input');
  return Object.entries(properties).map(([field, schema]) => ({
    name: field === 'query' ? 'q' : field,
    field,
    required: required.includes(field),
    schema: schema as Schema,
  }));
}

/** A value that does not fit stays text, so that the operation names the fault. */
function typed(text: string, type: Schema['type']): unknown {
  if (type === 'boolean') return new Map(Object.entries({ '': true, true: true, false: false })).get(text) ?? text;
  return (type === 'integer' || type === 'number') && /^-?\d+(\.\d+)?$/.test(text) ? Number(text) : text;
}

export function inputFromQuery(operation: Operation, query: Partial<Record<string, string[]>>): object {
  const parameters = parametersOf(operation);
  const fields = Object.entries(query).map(([name, texts = []]): [string, unknown] => {
    const parameter = parameters.find((candidate) => candidate.name === name);
    const values = texts.map((text) => typed(text, parameter?.schema.type));
    return [parameter?.field ?? name, values.length > 1 ? values : values[0]];
  });
  return Object.fromEntries(fields);
}
