// Signs in with an official TypeScript client, lists the tools, has the issuer end the token, and lists again:
//   node login.mjs 1|2 URL...
// For each URL it prints a line: the URL, and then "works" or the error.
const modules = {
  1: ['index', 'streamableHttp'].map((name) => `@modelcontextprotocol/sdk/client/${name}.js`),
  2: ['@modelcontextprotocol/client'],
}[process.argv[2]];
const sdk = Object.assign({}, ...(await Promise.all(modules.map((name) => import(name)))));

const redirectUrl = 'http://127.0.0.1:49152/callback';

function provider(kept) {
  return {
    redirectUrl,
    clientMetadata: { redirect_uris: [redirectUrl], token_endpoint_auth_method: 'none', grant_types: ['authorization_code', 'refresh_token'] },
    state: () => 'a-state-of-some-length',
    clientInformation: () => kept.client,
    saveClientInformation: (client) => void (kept.client = client),
    tokens: () => kept.tokens,
    saveTokens: (tokens) => void (kept.tokens = tokens),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: (discovery) => void (kept.discovery = discovery),
    redirectToAuthorization: (page) => void (kept.page = page),
  };
}

// consent is a person who agrees, on an issuer that asks nothing. It returns the callback's query.
async function consent(page, server) {
  if (page.origin !== server.origin) throw new Error('the page is not at the test\'s issuer');
  const reply = await fetch(page, { redirect: 'manual', headers: { Cookie: 'person=here' } });
  const query = new URL(reply.headers.get('location') ?? redirectUrl).searchParams;
  if (query.has('error') || !query.has('code')) throw new Error(`no code: ${reply.status} ${query}`);
  return query;
}

// list shows the person at most so many pages.
async function list(url, kept, pages) {
  const client = new sdk.Client({ name: 'login', version: '1' });
  const transport = new sdk.StreamableHTTPClientTransport(url, { authProvider: provider(kept) });
  kept.page = undefined;
  try {
    await client.connect(transport);
    await client.listTools();
  } catch (error) {
    if (!kept.page || pages === 0) throw error;
    const query = await consent(kept.page, url);
    await transport.finishAuth(process.argv[2] === '1' ? query.get('code') : query);
    await list(url, kept, pages - 1);
  } finally {
    await client.close();
  }
}

async function use(url) {
  const kept = {};
  await list(url, kept, 2);
  await fetch(new URL('/expire', url));
  await list(url, kept, kept.tokens.refresh_token ? 0 : 2);
}

process.on('unhandledRejection', () => {}); // a closed client's requests
for (const url of process.argv.slice(3)) {
  console.log(url, await use(new URL(url)).then(() => 'works', (error) => String(error).replaceAll(/\s+/g, ' ')));
}
process.exit(0);
