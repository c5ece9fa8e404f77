package clients

import "mcplumb/pkg/record"

const ClaudeConnectors record.ClientName = "claude-connectors"

var connectorDocs = Evidence{"claude.com/docs/connectors/building", "2026-06", documented}

func claudeConnectors() Client {
	return Client{
		Name: ClaudeConnectors, Title: "Claude connectors", Kind: Application, Widgets: claudeWidgets,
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

func claudeDirectory() *Directory {
	var (
		checklist = Evidence{"anthropics/claude-plugins-official, mcp-server-dev, directory-checklist.md", "2026-08", documented}
		readiness = claudeWidgets.Evidence
	)
	return &Directory{Name: "claude", Title: "Claude's connector directory", Requirements: []Requirement{
		{"claude.https", "It is served over https, with no redirect to plain http", readiness, servedOverHTTPS()},
		{"claude.reachable", "It answers at a public address", connectorDocs, reachable()},
		{"claude.sign_in", "It needs no sign-in, or OAuth with dynamic registration or a client-id document", checklist, registersItself(ClaudeConnectors, dynamicOrPublicDocument)},
		{"claude.resource", "The resource in its metadata is exactly the URL that users enter", readiness, resourceIsURL()},
		{"claude.issuer", "The first authorization server has usable metadata", readiness, usableIssuers(false)},
		{"claude.pkce", "The first authorization server offers PKCE with S256", readiness, offersS256(false)},
		{"claude.tool_titles", "Every tool has a title", checklist, everyTool("Set title, or annotations.title.", func(t *record.ToolFacts) string {
			return saying(lacking(t, record.MemberTitle) != nil, "has no title")
		})},
		{"claude.tool_hints", "Every tool declares readOnlyHint or destructiveHint, and not both as true", checklist,
			everyTool("Set readOnlyHint on a tool that only reads, and destructiveHint on one that writes.", func(t *record.ToolFacts) string {
				return saying(t.Has(record.TraitNoHints) || len(lacking(t, record.MemberReadOnly, record.MemberDestructive)) == 2, "declares neither") +
					saying(t.Has(record.TraitContraryHints), "declares both as true")
			})},
		{"claude.tool_names", "Tool names have at most 64 characters", checklist, toolNamesUpTo(64)},
		{"claude.widgets", "Each widget is declared and served as MCP Apps requires", readiness, widgetsShow(claudeWidgets)},
		{"claude.widget_domain", "A widget's ui.domain, if it has one, is derived from the server's URL", readiness,
			test{server: claudeWidgets.checkDomain, Fix: "Set _meta.ui.domain to the one for the URL that you submit, or leave it out."}},
		{"claude.tool_effects", "No tool mixes reading and writing", readiness, byPerson},
		{"claude.listing_text", "The listing's name has at most 100 characters, its tagline 55 and its description 2,000", readiness, byPerson},
		{"claude.screenshots", "There are 3 to 5 screenshots, at least 1,000 px wide", checklist, byPerson},
		{"claude.pages", "There are a privacy page and a support page", readiness, byPerson},
		{"claude.widget_design", "A widget's layout fits, in the light and the dark theme", checklist, byPerson},
	}}
}
