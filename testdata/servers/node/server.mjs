// Runs one MCP server built on a TypeScript SDK: node server.mjs MODE
//
// An HTTP mode listens on a free loopback port, prints its endpoint as the
// first line of standard output, and ends when standard input closes.
const ts1 = () => import('./ts1.mjs');
const ts2 = () => import('./ts2.mjs');
const weather = async () => (await import('./weather.mjs')).weatherServer;
const faulty = async () => (await import('./faulty.mjs')).faultyServer;
const asking = () => import('./asking.mjs');
const everything = () => import('./everything.mjs');

const modes = {
  'ts1-stateful': async () => (await ts1()).stateful(),
  'ts1-events': async () => (await ts1()).withEventStore(),
  'ts1-stateless': async () => (await ts1()).stateless(),
  'ts1-auth': async () => (await ts1()).withAuth(process.env.TEST_TOKEN),
  'ts1-oidc': async () => (await ts1()).withIssuer({ checksAudience: true }),
  'ts1-oidc-any-audience': async () => (await ts1()).withIssuer({ checksAudience: false }),
  'ts1-issuer': async () => (await ts1()).withIssuer({ checksAudience: true, running: process.env.ISSUER }),
  'ts1-router': async () => (await ts1()).withRouter(),
  'ts2-dual': async () => (await ts2()).http('stateless'),
  'ts2-modern': async () => (await ts2()).http('reject'),
  'ts2-stdio': async () => (await ts2()).stdio('serve'),
  'ts2-stdio-modern': async () => (await ts2()).stdio('reject'),
  'weather-http': async () => (await ts2()).http('reject', await weather()),
  'weather-stdio': async () => (await ts2()).stdio('reject', await weather()),
  'faulty1-stdio': async () => (await ts1()).stdio(await faulty()),
  'faulty1-http': async () => (await ts1()).stateful(await faulty()),
  'faulty2-stdio': async () => (await ts2()).stdio('serve', await faulty()),
  'faulty2-http': async () => (await ts2()).http('reject', await faulty()),
  'asking1-http': async () => (await ts1()).stateful((await asking()).askingServer1),
  'asking1-stdio': async () => (await ts1()).stdio((await asking()).askingServer1),
  'asking2-http': async () => (await ts2()).http('reject', (await asking()).askingServer2),
  'asking2-stdio': async () => (await ts2()).stdio('serve', (await asking()).askingServer2),
  'everything-http': async () => (await everything()).http('streamableHttp', '/mcp'),
  'everything-sse': async () => (await everything()).http('sse', '/sse'),
  'everything-stdio': async () => (await everything()).start('stdio'),
};

const mode = process.argv[2];
if (!Object.hasOwn(modes, mode)) {
  console.error(`usage: node server.mjs ${Object.keys(modes).join('|')}`);
  process.exit(2);
}
await modes[mode]();
