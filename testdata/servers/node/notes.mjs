import { z } from 'zod';

// notesServer builds the same small server on either SDK. They differ in how
// they take a schema: 1.x wants a bare shape, 2.x a zod object.
export function notesServer({ McpServer, ResourceTemplate }, schema) {
  const server = new McpServer({ name: 'ts-notes', version: '1.0.0' });
  server.registerTool(
    'greet',
    { description: 'Greet someone by name', inputSchema: schema({ name: z.string() }), annotations: { readOnlyHint: true } },
    async ({ name }) => ({ content: [{ type: 'text', text: `Hello, ${name}` }] }),
  );
  const read = async (uri) => ({ contents: [{ uri: uri.href, mimeType: 'text/plain', text: 'A note.' }] });
  server.registerResource('welcome', 'notes://welcome', { description: 'The first note', mimeType: 'text/plain' }, read);
  server.registerResource('note', new ResourceTemplate('notes://by-id/{id}', { list: undefined }), { description: 'One note' }, read);
  server.registerPrompt(
    'summarize',
    { description: 'Summarize a topic', argsSchema: schema({ topic: z.string() }) },
    ({ topic }) => ({ messages: [{ role: 'user', content: { type: 'text', text: `Summarize ${topic}` } }] }),
  );
  return server;
}
