// A real authorization server, oidc-provider, and the check of its tokens.
import { createPublicKey, generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { InvalidTokenError } from '@modelcontextprotocol/sdk/server/auth/errors.js';
import { createRemoteJWKSet, jwtVerify } from 'jose';
import Provider from 'oidc-provider';
import { originOf } from './listen.mjs';

// startIssuer knows two machines: by-secret has CLIENT_SECRET, and by-key the PEM key CLIENT_KEY.
// People sign in on the provider's own forms, which take any name and password.
export async function startIssuer(scopes) {
  // The provider prints its notices on standard output, whose first line must be the endpoint.
  console.info = console.error;
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const machine = { grant_types: ['client_credentials'], redirect_uris: [], response_types: [] };
  const provider = new Provider(originOf(server), {
    clients: [
      { ...machine, client_id: 'by-secret', client_secret: process.env.CLIENT_SECRET },
      {
        ...machine,
        client_id: 'by-key',
        token_endpoint_auth_method: 'private_key_jwt',
        jwks: { keys: [createPublicKey(process.env.CLIENT_KEY).export({ format: 'jwk' })] },
      },
    ],
    jwks: { keys: [generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' })] },
    scopes: ['openid', 'offline_access', ...scopes],
    features: {
      clientCredentials: { enabled: true },
      registration: { enabled: true },
      registrationManagement: { enabled: true },
      resourceIndicators: { getResourceServerInfo: (_, audience) => ({ audience, scope: scopes.join(' '), accessTokenFormat: 'jwt' }) },
    },
  });
  server.on('request', provider.callback());
  return provider.issuer;
}

// verifierOf gives a verifier for each audience. Without one, any token of the issuer passes.
export async function verifierOf(issuer) {
  const metadata = await fetch(new URL('/.well-known/openid-configuration', issuer)).then((reply) => reply.json());
  const keys = createRemoteJWKSet(new URL(metadata.jwks_uri));
  return (audience) => ({
    async verifyAccessToken(token) {
      const { payload } = await jwtVerify(token, keys, { issuer, audience }).catch(() => {
        // Quoting the token lets the tests see that --show-errors masks it.
        throw new InvalidTokenError(`Cannot verify ${token}`);
      });
      return { token, clientId: payload.client_id, scopes: payload.scope?.split(' ') ?? [], expiresAt: payload.exp };
    },
  });
}
