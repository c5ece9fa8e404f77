// What the TypeScript SDK's authorization router leaves to the application: codes and tokens. Everyone consents at once.
import { randomUUID } from 'node:crypto';
import { DemoInMemoryClientsStore } from '@modelcontextprotocol/sdk/examples/server/demoInMemoryOAuthProvider.js';
import { InvalidGrantError, InvalidTokenError } from '@modelcontextprotocol/sdk/server/auth/errors.js';

export class RefreshingProvider {
  clientsStore = new DemoInMemoryClientsStore();
  #grants = new Map();

  async authorize(_client, params, res) {
    const back = new URL(params.redirectUri);
    back.search = String(new URLSearchParams({ code: this.#issue('CODE', params), state: params.state }));
    res.redirect(back.href);
  }

  async challengeForAuthorizationCode(_client, code) {
    return this.#find(code, InvalidGrantError).codeChallenge;
  }

  async exchangeAuthorizationCode(_client, code) {
    const grant = this.#find(code, InvalidGrantError);
    this.#grants.delete(code);
    return { token_type: 'bearer', expires_in: 3600, access_token: this.#issue('ACCESS', grant), refresh_token: this.#issue('REFRESH', grant) };
  }

  exchangeRefreshToken = this.exchangeAuthorizationCode;

  async verifyAccessToken(token) {
    return { token, clientId: 'any', scopes: this.#find(token, InvalidTokenError).scopes, expiresAt: Date.now() / 1000 + 3600 };
  }

  #issue(kind, grant) {
    const value = `${kind}-MARKER-${randomUUID()}`;
    this.#grants.set(value, grant);
    return value;
  }

  #find(value, Refusal) {
    if (!this.#grants.has(value)) throw new Refusal(`${value} is not known`);
    return this.#grants.get(value);
  }
}
