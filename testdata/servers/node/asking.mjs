// Servers whose tool "hello" asks for a name before it answers.
import { InMemoryTaskStore } from '@modelcontextprotocol/sdk/experimental/tasks/stores/in-memory.js';
import { McpServer as McpServer1 } from '@modelcontextprotocol/sdk/server/mcp.js';
import { McpServer, acceptedContent, inputRequired } from '@modelcontextprotocol/server';

const info = { name: 'asking', version: '1.0.0' };
const about = { description: 'Greet someone', annotations: { readOnlyHint: true } };
const form = { message: 'Who?', requestedSchema: { type: 'object', properties: { name: { type: 'string' } }, required: ['name'] } };
const greeting = (name) => ({ content: [{ type: 'text', text: `Hello, ${name}` }] });

// SDK 1.x sends the question on the session's own stream, and not on the call's. Its tool "later" runs only as a task.
export function askingServer1() {
  const taskStore = new InMemoryTaskStore();
  const server = new McpServer1(info, { taskStore, capabilities: { tasks: { cancel: {}, requests: { tools: { call: {} } } } } });
  server.registerTool('hello', about, async () => greeting((await server.server.elicitInput(form)).content?.name));
  server.experimental.tasks.registerToolTask('later', { ...about, execution: { taskSupport: 'required' } }, {
    async createTask(extra) {
      const task = await extra.taskStore.createTask({ ttl: null, pollInterval: 50 });
      setTimeout(() => taskStore.storeTaskResult(task.taskId, 'completed', greeting('later')), 150);
      return { task };
    },
    getTask: (extra) => extra.taskStore.getTask(extra.taskId),
    getTaskResult: (extra) => extra.taskStore.getTaskResult(extra.taskId),
  });
  return server;
}

export function askingServer2() {
  const server = new McpServer(info);
  server.registerTool('hello', about, async ({ mcpReq }) => {
    const answer = acceptedContent(mcpReq.inputResponses, 'who');
    return answer ? greeting(answer.name) : inputRequired({ inputRequests: { who: inputRequired.elicit(form) } });
  });
  return server;
}
