import * as z from 'zod/mini';

const FILE_COMMANDS = ['view', 'create', 'str_replace', 'insert', 'delete', 'rename'] as const;

const text = z.optional(z.string());
const line = z.number().check(z.refine(Number.isInteger, 'expected a whole number'));

export const fileCommandSchema = z.object({
  command: z.enum(FILE_COMMANDS),
  path: text,
  view_range: z.optional(z.array(line)),
  file_text: text,
  old_str: text,
  new_str: text,
  insert_line: z.optional(line),
  insert_text: text,
  old_path: text,
  new_path: text,
});
