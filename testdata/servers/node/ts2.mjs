// Servers on @modelcontextprotocol/server 2.x. `legacy` says how each treats
// clients from before revision 2026-07-28.
import { createMcpExpressApp } from '@modelcontextprotocol/express';
import { toNodeHandler } from '@modelcontextprotocol/node';
import * as sdk from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';
import { listen } from './listen.mjs';
import { notesServer } from './notes.mjs';

export function http(legacy, factory = notesServer) {
  const app = createMcpExpressApp();
  const handle = toNodeHandler(sdk.createMcpHandler(() => factory(sdk, z.object), { legacy }));
  return listen(app, () => app.all('/mcp', (req, res) => handle(req, res, req.body)));
}

export function stdio(legacy, factory = notesServer) {
  serveStdio(() => factory(sdk, z.object), { legacy });
}
