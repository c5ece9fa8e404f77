package clients

import "mcplumb/pkg/record"

const ClaudeConnectors record.ClientName = "claude-connectors"

var connectorDocs = Evidence{"claude.com/docs/connectors/building", "2026-06", documented}

func claudeConnectors() Client {
	return Client{
		Name: ClaudeConnectors, Title: "Claude connectors", Kind: Application,
		SignIn: SignIn{Registers: dynamicOrPublicDocument, Sends: claudeHostedSends, Evidence: connectorDocs},
		Limits: []Limit{
			{"connectors.stdio", remoteOnly, blocked, connectorDocs, stdioOnly()},
			{"connectors.port", "It connects only to port 443.", blocked, Evidence{"anthropics/claude-ai-mcp#521", "2026-12", reported},
				serverThat("not on port 443", (*Server).publicOnOtherPort).mend("serve it there")},
			notLocal("connectors.local", connectorDocs),
			{"connectors.sse", "Its support for HTTP+SSE is being retired.", degraded, connectorDocs, oldSSE()},
			revisionUnknown(),
			{"connectors.resource", "The resource in the metadata must equal the URL that the user typed.", blocked, connectorDocs, serverThat("resource is not the URL", (*Server).namesOtherResource).mend("spell both alike")},
			{"connectors.pkce", "It needs PKCE with S256.", blocked, connectorDocs, offering("S256 is not advertised", func(o *record.Offers) bool { return !o.S256 }).mend("list it in code_challenge_methods_supported")},
			{"connectors.grant", "It signs in as a person, and has no client credentials grant.", blocked, connectorDocs, offering("no sign-in for people", func(o *record.Offers) bool { return !o.AuthorizationCode }).mend("offer the authorization code grant")},
			{"connectors.fixed_key", "Whether it can send a fixed key is not known.", unknown, nothingFound, fixedKey()},
			claudeNameCharacters(),
			claudeNameLength(),
			claudeArgumentName(),
			claudeRootCombinator(),
		},
	}
}

var claudeHostedSends = []*Metadata{{
	Redirects: []string{"https://claude.ai/api/mcp/auth_callback"}, MayHaveSecret: true, Evidence: connectorDocs,
}}
