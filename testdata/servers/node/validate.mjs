// Reads a JSON array of { schema, contents } on standard input. Prints whether each official TypeScript
// client accepts each of the contents, as the structuredContent of a tool with that outputSchema.
import { json } from 'node:stream/consumers';
import { Client as Client2 } from '@modelcontextprotocol/client';
import { Client as Client1 } from '@modelcontextprotocol/sdk/client/index.js';

console.warn = () => {}; // Ajv's remarks on unknown formats

async function accepts(Client, outputSchema, contents) {
  let structuredContent;
  const results = {
    initialize: () => ({ protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo: { name: 'server', version: '1' } }),
    'tools/list': () => ({ tools: [{ name: 'tool', inputSchema: { type: 'object' }, outputSchema }] }),
    'tools/call': () => ({ content: [], structuredContent }),
  };
  const transport = {
    async start() {},
    async close() {},
    async send({ id, method }) {
      if (id !== undefined) queueMicrotask(() => transport.onmessage({ jsonrpc: '2.0', id, result: results[method]() }));
    },
  };
  const client = new Client({ name: 'client', version: '1' });
  await client.connect(transport);
  const succeeds = (promise) => promise.then(() => true, () => false);
  const listed = await succeeds(client.listTools());
  const verdicts = [];
  for (structuredContent of contents) verdicts.push(listed && await succeeds(client.callTool({ name: 'tool', arguments: {} })));
  return verdicts;
}

const verdicts = { '1.x': [], '2.x': [] };
for (const { schema, contents } of await json(process.stdin)) {
  verdicts['1.x'].push(await accepts(Client1, schema, contents));
  verdicts['2.x'].push(await accepts(Client2, schema, contents));
}
console.log(JSON.stringify(verdicts));
