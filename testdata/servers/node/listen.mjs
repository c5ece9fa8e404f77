import { once } from 'node:events';

// listen binds an Express app, lets route add the handlers once the origin is
// known, and announces the endpoint.
export async function listen(app, route) {
  const server = app.listen(0, '127.0.0.1');
  await once(server, 'listening');
  route(originOf(server));
  announce(server, '/mcp');
}

export function announce(server, path) {
  process.on('SIGTERM', () => process.exit(0));
  process.stdin.on('end', () => process.exit(0)).resume();
  process.stdout.write(`${originOf(server)}${path}\n`);
}

export function originOf(server) {
  return `http://127.0.0.1:${server.address().port}`;
}
