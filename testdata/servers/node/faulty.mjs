import { z } from 'zod';

const text = (words) => ({ content: [{ type: 'text', text: words }] });

// faultyServer has a read-only tool for each way in which a call goes wrong, on either SDK.
export function faultyServer({ McpServer }, schema) {
  const server = new McpServer({ name: 'ts-faulty', version: '1.0.0' });
  const add = (name, handler, more) => server.registerTool(name, {
    description: name, inputSchema: schema({ query: z.string() }), annotations: { readOnlyHint: true }, ...more,
  }, handler);
  add('refuses', async () => { throw new Error('No such note'); });
  add('wrong', async () => ({ ...text('{}'), structuredContent: { count: 'many' } }), { outputSchema: schema({ count: z.number() }) });
  add('hangs', () => new Promise(() => {}));
  add('works', async () => text('ok'));
  add('crashes', async () => process.exit(3));
  add('last', async () => text('ok'));
  add('writes', async () => process.exit(4), { annotations: {} });
  return server;
}
