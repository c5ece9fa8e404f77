// A 2026-07-28 server on SDK 2.x whose tool has all that a planned call can meet:
// arguments that are repeated in headers, progress, and an outputSchema.
import { setTimeout as sleep } from 'node:timers/promises';
import { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';

const inHeader = (type, name) => type.meta({ 'x-mcp-header': name });

export function weatherServer() {
  const server = new McpServer({ name: 'weather', version: '1.0.0' });
  server.registerTool('forecast', {
    description: 'Forecast the weather in a city',
    inputSchema: z.object({
      city: inHeader(z.string(), 'City'),
      days: inHeader(z.int(), 'Days').default(0),
      unit: z.object({ metric: inHeader(z.boolean(), 'Metric') }).optional(),
    }),
    outputSchema: z.object({ city: z.string(), high: z.number(), issued: z.iso.datetime(), contact: z.email() }),
    annotations: { readOnlyHint: true },
  }, forecast);
  return server;
}

async function forecast({ city, days }, { mcpReq }) {
  const progressToken = mcpReq._meta?.progressToken;
  for (let day = 1; day <= days; day++) {
    if (progressToken !== undefined) await mcpReq.notify({ method: 'notifications/progress', params: { progressToken, progress: day, total: days } });
    await sleep(300);
  }
  const structuredContent = { city, high: 12.5, issued: new Date().toISOString(), contact: 'desk@example.com' };
  return { content: [{ type: 'text', text: JSON.stringify(structuredContent) }], structuredContent };
}
