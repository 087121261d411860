// A scripted model that speaks the four clients' wire formats. A step is a reply, or `{ tool, args }` to call a tool.
import { loopback } from '../../models/loopback.js';

const stream = (events, last = '') => ({
  headers: { 'content-type': 'text/event-stream' },
  body:
    events.map((event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`).join('') +
    last,
});

function anthropic({ text, call }, id, request) {
  const usage = { input_tokens: 10, output_tokens: 1 };
  const message = { id, type: 'message', role: 'assistant', model: request.model, content: [], usage };
  if (!request.stream) return { body: { ...message, content: [{ type: 'text', text }], stop_reason: 'end_turn' } };
  const [content_block, delta, stop_reason] = call
    ? [
        { type: 'tool_use', id, name: call.name, input: {} },
        { type: 'input_json_delta', partial_json: call.json },
        'tool_use',
      ]
    : [{ type: 'text', text: '' }, { type: 'text_delta', text }, 'end_turn'];
  return stream([
    { type: 'message_start', message },
    { type: 'content_block_start', index: 0, content_block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason }, usage },
    { type: 'message_stop' },
  ]);
}

function chatCompletions({ text, call }, id, request) {
  const tool_calls = call && [{ index: 0, id, type: 'function', function: { name: call.name, arguments: call.json } }];
  const said = { role: 'assistant', content: text, tool_calls };
  const completion = (choice) => ({
    id,
    created: 1,
    model: request.model,
    choices: [{ index: 0, finish_reason: call ? 'tool_calls' : 'stop', ...choice }],
    usage: { prompt_tokens: 10, completion_tokens: 1, total_tokens: 11 },
  });
  if (!request.stream) return { body: { object: 'chat.completion', ...completion({ message: said }) } };
  return stream([{ object: 'chat.completion.chunk', ...completion({ delta: said }) }], 'data: [DONE]\n\n');
}

function responses({ text, call }, id) {
  const item = call
    ? { type: 'function_call', call_id: id, name: call.name, namespace: call.namespace, arguments: call.json }
    : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] };
  return stream([
    { type: 'response.created', response: { id } },
    { type: 'response.output_item.done', output_index: 0, item: { id, ...item } },
    { type: 'response.completed', response: { id, usage: { input_tokens: 10, output_tokens: 1, total_tokens: 11 } } },
  ]);
}

function gemini({ text, call }) {
  const part = call ? { functionCall: { name: call.name, args: JSON.parse(call.json) } } : { text };
  return stream([{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }]);
}

const ROUTES = [
  [/\/messages(\?|$)/, anthropic],
  [/\/chat\/completions$/, chatCompletions],
  [/\/responses$/, responses],
  [/:streamGenerateContent/, gemini],
];

function toolsOf({ tools = [] }, namespace) {
  return tools.flatMap((tool) => {
    if (tool.tools) return toolsOf(tool, tool.name);
    return tool.functionDeclarations ?? [{ name: tool.function?.name ?? tool.name ?? tool.type, namespace }];
  });
}

/** `turns` holds what the model received at each step: the conversation as JSON text, and the names of its tools. */
export async function standInModel(steps) {
  const turns = [];
  let count = 0;
  const { url } = await loopback(({ path, body }) => {
    const answer = ROUTES.find(([pattern]) => pattern.test(path))?.[1];
    if (!answer || !body) return { status: 404, body: {} };
    const id = `id_${Date.now()}_${++count}`;
    const tools = toolsOf(body);
    // Without tools, the client is asking for a title or a summary.
    if (!tools.length) return answer({ text: 'A short talk.' }, id, body);
    const step = steps[turns.length] ?? 'Done.';
    const fullName = ({ namespace = '', name }) => `${namespace} ${name}`.trim();
    turns.push({ received: JSON.stringify(body.messages ?? body.input ?? body.contents), tools: tools.map(fullName) });
    const tool = step.tool && tools.find((offered) => step.tool.test(fullName(offered)));
    if (tool) return answer({ call: { ...tool, json: JSON.stringify(step.args) } }, id, body);
    return answer({ text: step.tool ? `No tool matches ${step.tool}.` : step }, id, body);
  });
  return { url, turns };
}
