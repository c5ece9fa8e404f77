// Servers on @modelcontextprotocol/sdk 1.x.
import { randomUUID } from 'node:crypto';
import { InMemoryEventStore } from '@modelcontextprotocol/sdk/examples/shared/inMemoryEventStore.js';
import { InvalidTokenError } from '@modelcontextprotocol/sdk/server/auth/errors.js';
import { requireBearerAuth } from '@modelcontextprotocol/sdk/server/auth/middleware/bearerAuth.js';
import { getOAuthProtectedResourceMetadataUrl, mcpAuthMetadataRouter, mcpAuthRouter } from '@modelcontextprotocol/sdk/server/auth/router.js';
import { createMcpExpressApp } from '@modelcontextprotocol/sdk/server/express.js';
import * as sdk from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { isInitializeRequest } from '@modelcontextprotocol/sdk/types.js';
import { listen } from './listen.mjs';
import { notesServer } from './notes.mjs';

const app = createMcpExpressApp();
const scopes = ['mcp:tools'];
const bareShape = (shape) => shape;

export function stdio(factory) {
  return factory(sdk, bareShape).connect(new StdioServerTransport());
}

export function stateful(factory) {
  return listen(app, () => app.all('/mcp', sessions(undefined, factory)));
}

export function withEventStore() {
  return listen(app, () => app.all('/mcp', sessions(() => new InMemoryEventStore())));
}

export function stateless() {
  return listen(app, () => {
    app.post('/mcp', async (req, res) => {
      const transport = await connect({ sessionIdGenerator: undefined, enableJsonResponse: true });
      res.on('close', () => transport.close());
      await transport.handleRequest(req, res, req.body);
    });
    app.all('/mcp', (req, res) => refuse(res.set('Allow', 'POST'), 405, -32000, 'Method not allowed'));
  });
}

// withAuth puts the SDK's own middleware before a stateful server. The
// authorization server shares its origin, and has nothing but metadata.
export function withAuth(token) {
  if (!token) throw new Error('set TEST_TOKEN to the bearer token that the server accepts');
  return listen(app, (origin) => {
    const resourceServerUrl = new URL('/mcp', origin);
    const resourceMetadataUrl = getOAuthProtectedResourceMetadataUrl(resourceServerUrl);
    app.use(mcpAuthMetadataRouter({ oauthMetadata: issuerMetadata(origin), resourceServerUrl, scopesSupported: scopes }));
    app.all('/mcp', requireBearerAuth({ verifier: accepting(token), requiredScopes: scopes, resourceMetadataUrl }), sessions());
  });
}

// withIssuer takes the tokens of a real authorization server, its own unless one is
// running. Its resource follows each request, so that it also works behind a proxy.
export async function withIssuer({ checksAudience, running }) {
  const { startIssuer, verifierOf } = await import('./oidc.mjs');
  const issuer = running ?? await startIssuer(scopes);
  const verifierFor = await verifierOf(issuer);
  const resourceOf = (req) => `${req.get('x-forwarded-proto') ?? 'http'}://${req.get('host')}/mcp`;
  const authenticate = (req, res, next) => requireBearerAuth({
    verifier: verifierFor(checksAudience ? resourceOf(req) : undefined),
    requiredScopes: scopes,
    resourceMetadataUrl: getOAuthProtectedResourceMetadataUrl(new URL(resourceOf(req))),
  })(req, res, next);
  return listen(app, () => {
    app.get('/.well-known/oauth-protected-resource/mcp', (req, res) => {
      res.json({ resource: resourceOf(req), authorization_servers: [issuer], scopes_supported: scopes });
    });
    app.all('/mcp', authenticate, sessions());
  });
}

// withRouter is its own authorization server, on the SDK's router.
export async function withRouter() {
  const provider = new (await import('./router.mjs')).RefreshingProvider();
  return listen(app, (origin) => {
    const resourceServerUrl = new URL('/mcp', origin);
    const resourceMetadataUrl = getOAuthProtectedResourceMetadataUrl(resourceServerUrl);
    app.use(mcpAuthRouter({ provider, issuerUrl: new URL(origin), resourceServerUrl, scopesSupported: scopes }));
    app.all('/mcp', requireBearerAuth({ verifier: provider, requiredScopes: scopes, resourceMetadataUrl }), sessions());
  });
}

function accepting(token) {
  return {
    async verifyAccessToken(offered) {
      if (offered !== token) throw new InvalidTokenError('Unknown token');
      return { token, clientId: 'tester', scopes, expiresAt: Date.now() / 1000 + 3600 };
    },
  };
}

function issuerMetadata(issuer) {
  return {
    issuer,
    authorization_endpoint: `${issuer}/authorize`,
    token_endpoint: `${issuer}/token`,
    registration_endpoint: `${issuer}/register`,
    scopes_supported: scopes,
    response_types_supported: ['code'],
    grant_types_supported: ['authorization_code', 'refresh_token'],
    token_endpoint_auth_methods_supported: ['none'],
    code_challenge_methods_supported: ['S256'],
  };
}

// sessions routes each request to its session's transport, which this SDK leaves to the application.
function sessions(newEventStore, factory) {
  const open = new Map();
  return async (req, res) => {
    const id = req.get('mcp-session-id');
    if (id && !open.has(id)) return refuse(res, 404, -32001, 'Session not found');
    if (!id && !isInitializeRequest(req.body)) return refuse(res, 400, -32000, 'A session id is required');
    const transport = open.get(id) ?? await connect({
      sessionIdGenerator: randomUUID,
      eventStore: newEventStore?.(),
      onsessioninitialized: (opened) => open.set(opened, transport),
      onsessionclosed: (closed) => open.delete(closed),
    }, factory);
    await transport.handleRequest(req, res, req.body);
  };
}

async function connect(options, factory = notesServer) {
  const transport = new StreamableHTTPServerTransport(options);
  await factory(sdk, bareShape).connect(transport);
  return transport;
}

function refuse(res, status, code, message) {
  res.status(status).json({ jsonrpc: '2.0', error: { code, message }, id: null });
}
