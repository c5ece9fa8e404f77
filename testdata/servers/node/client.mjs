// Uses servers with an official TypeScript client: node client.mjs 1|2
//
// Each line of standard input is a job, and gets one line in answer. The job
// type in pkg/internal/e2e/clients_test.go describes both.
import net from 'node:net';
import { createInterface } from 'node:readline';
import tls from 'node:tls';

const modules = {
  1: ['index', 'streamableHttp', 'sse', 'stdio'].map((name) => `@modelcontextprotocol/sdk/client/${name}.js`),
  2: ['@modelcontextprotocol/client', '@modelcontextprotocol/client/stdio'],
}[process.argv[2]];
const sdk = Object.assign({}, ...(await Promise.all(modules.map((name) => import(name)))));

// Whatever a server names, connections go only to the loopback ports of the jobs.
const ports = new Set();
for (const module of [net, tls]) {
  const connect = module.connect;
  module.connect = (options, ...rest) => {
    if (!ports.has(String(options.port))) throw new Error('not a port of the test');
    return connect({ ...options, host: '127.0.0.1' }, ...rest);
  };
}

const lists = [
  ['tools', 'listTools', 'tools'],
  ['resources', 'listResources', 'resources'],
  ['resources', 'listResourceTemplates', 'resourceTemplates'],
  ['prompts', 'listPrompts', 'prompts'],
];

async function listAll(client, job) {
  const found = {};
  for (const [capability, method, member] of lists) {
    found[member] = [];
    if (!client.getServerCapabilities()?.[capability]) continue;
    for (let pages = 0, cursor; pages === 0 || cursor; pages++) {
      if (pages === job.maxPages) throw new Error('the list never ends');
      const page = await client[method](cursor ? { cursor } : undefined).catch((error) => {
        if (member === 'resourceTemplates' && error.code === -32601) return { [member]: [] };
        throw error;
      });
      found[member].push(...page[member]);
      cursor = page.nextCursor;
    }
  }
  if (found.tools.length < job.tools) throw new Error(`it sees ${found.tools.length} of ${job.tools} tools`);
  const task = found.tools.find((tool) => tool.execution?.taskSupport === 'required');
  if (task && !client.getServerCapabilities().tasks) await client.callTool({ name: task.name, arguments: {} });
  if (client.getServerCapabilities()?.tasks?.list) await client.experimental?.tasks.listTasks();
  return found;
}

function oauthProvider(answer) {
  const redirectUrl = 'http://127.0.0.1/callback';
  return {
    redirectUrl,
    clientMetadata: { redirect_uris: [redirectUrl] },
    clientInformation: () => ({ client_id: 'accuracy' }),
    tokens() {},
    saveTokens() {},
    saveCodeVerifier() {},
    redirectToAuthorization: (url) => void (answer.signIn = String(url)),
  };
}

async function use(job, answer, opened) {
  const connect = async (transport) => {
    const client = new sdk.Client({ name: 'accuracy', version: '1' }, {
      capabilities: { elicitation: { form: {} }, roots: {} },
      versionNegotiation: { mode: 'auto', probe: { timeoutMs: job.command ? 3000 : undefined } },
    });
    opened.push(client);
    await client.connect(transport);
    return client;
  };
  if (job.command) {
    const [command, ...args] = job.command;
    const client = await connect(new sdk.StdioClientTransport({ command, args, env: job.env, stderr: 'ignore' }));
    const { tools, resources, prompts } = await listAll(client, job);
    const tool = tools.find((t) => t.annotations?.readOnlyHint);
    if (tool) await client.callTool({ name: tool.name, arguments: {} });
    if (resources[0]) await client.readResource({ uri: resources[0].uri });
    if (prompts[0]) await client.getPrompt({ name: prompts[0].name });
    return;
  }
  const url = new URL(job.url);
  const options = job.token ? { requestInit: { headers: { Authorization: `Bearer ${job.token}` } } } : { authProvider: oauthProvider(answer) };
  const Transport = job.oldSSE ? sdk.SSEClientTransport : sdk.StreamableHTTPClientTransport;
  ports.add(url.port);
  const first = await connect(new Transport(url, options));
  await listAll(first, job);
  if (job.twice) {
    await connect(new Transport(url, options));
    await listAll(first, job);
  }
}

process.on('unhandledRejection', () => {}); // a closed client's requests
for await (const line of createInterface({ input: process.stdin })) {
  const job = JSON.parse(line);
  const answer = { id: job.id };
  const opened = [];
  const deadline = new Promise((_, reject) => setTimeout(reject, job.seconds * 1000, new Error('timed out')));
  Promise.race([use(job, answer, opened), deadline])
    .catch((error) => (answer.error = String(error)))
    .then(() => {
      console.log(JSON.stringify(answer));
      if (job.url) ports.delete(new URL(job.url).port);
      return Promise.allSettled(opened.map((client) => client.close()));
    });
}
process.exit(0);
