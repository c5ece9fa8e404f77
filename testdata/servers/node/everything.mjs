// The reference server, @modelcontextprotocol/server-everything.
import { Server } from 'node:net';
import { announce } from './listen.mjs';

export function start(transport) {
  return import(`@modelcontextprotocol/server-everything/dist/transports/${transport}.js`);
}

export function http(transport, path) {
  // It takes no host setting and would listen on every interface.
  const listen = Server.prototype.listen;
  Server.prototype.listen = function () {
    return listen.call(this, 0, '127.0.0.1', () => announce(this, path));
  };
  // It logs each request, and standard output is kept for the endpoint.
  console.log = console.error;
  return start(transport);
}
