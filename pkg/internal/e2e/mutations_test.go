//go:build interop

package e2e

import (
	"hash/fnv"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"mcplumb/pkg/record"
)

// mutationSeed picks the wrong type that each member is given.
const mutationSeed = "1"

const (
	richIcons       = `"icons":[{"src":"https://example.test/i.png","mimeType":"image/png","sizes":["48x48"],"theme":"dark"}]`
	richAnnotations = `"annotations":{"audience":["user"],"priority":0.5,"lastModified":"2026-01-01T00:00:00Z"}`
	richServerInfo  = `{"name":"s","version":"1","title":"S","description":"A server","websiteUrl":"https://example.test",` + richIcons + `}`
	richCapability  = `"tools":{"listChanged":false},"resources":{"subscribe":false,"listChanged":false},"prompts":{"listChanged":false},` +
		`"logging":{},"completions":{},"experimental":{"x":{}},"extensions":{"example/x":{}}`
)

// richResults are a healthy server's results, with every optional member.
var richResults = map[string]string{
	"initialize": `"protocolVersion":"2025-11-25","serverInfo":` + richServerInfo + `,"instructions":"Look first.","_meta":{},` +
		`"capabilities":{` + richCapability + `,"tasks":{"cancel":{},"requests":{"tools":{"call":{}}}}}`,
	"tools/list": `"_meta":{},"tools":[{"name":"look","title":"Look","description":"Looks a word up.","_meta":{},` + richIcons + `,` +
		`"inputSchema":{"type":"object","properties":{"q":{"type":"string","description":"A word"}},"required":["q"],"additionalProperties":false},` +
		`"outputSchema":{"type":"object","properties":{"n":{"type":"integer"}},"required":["n"]},"execution":{"taskSupport":"forbidden"},` +
		`"annotations":{"title":"Look","readOnlyHint":true,"destructiveHint":false,"idempotentHint":true,"openWorldHint":false}}]`,
	"resources/list":           `"resources":[{"uri":"note://a","name":"a","title":"A","description":"A note","mimeType":"text/plain","size":1,"_meta":{},` + richAnnotations + `}]`,
	"resources/templates/list": `"resourceTemplates":[{"uriTemplate":"note://{id}","name":"n","title":"N","description":"Notes","mimeType":"text/plain","_meta":{}}]`,
	"prompts/list": `"prompts":[{"name":"p","title":"P","description":"A prompt","_meta":{},` +
		`"arguments":[{"name":"a","title":"A","description":"A topic","required":false}]}]`,
	"tools/call": `"isError":false,"structuredContent":{"n":1},"_meta":{},"content":[{"type":"text","text":"1","_meta":{},` + richAnnotations + `},` +
		`{"type":"image","data":"AAAA","mimeType":"image/png"},{"type":"resource_link","uri":"note://a","name":"a","description":"A note"},` +
		`{"type":"resource","resource":{"uri":"note://a","blob":"AAAA"}}]`,
	"resources/read": `"contents":[{"uri":"note://a","mimeType":"text/plain","text":"a","_meta":{}}]`,
	"prompts/get":    `"description":"A prompt","messages":[{"role":"user","content":{"type":"text","text":"a"}}]`,
}

var richModernResults = map[string]string{
	"server/discover": cacheHints + `,"supportedVersions":["2026-07-28"],"instructions":"Look first.","capabilities":{` + richCapability + `},` +
		`"_meta":{"io.modelcontextprotocol/serverInfo":{"name":"s","version":"1","title":"S"}}`,
	"tools/list": cacheHints + `,"tools":[{"name":"look","description":"Looks a word up.","inputSchema":{"type":"object"}}]`,
}

const (
	richResourceDocument = `{"resource":"$SERVER/mcp","authorization_servers":["$ISSUER"],"scopes_supported":["read"],"bearer_methods_supported":["header"],` +
		`"resource_name":"S","resource_documentation":"$ISSUER/docs","jwks_uri":"$ISSUER/keys","dpop_bound_access_tokens_required":false}`
	richIssuerDocument = `{"issuer":"$ISSUER","authorization_endpoint":"$ISSUER/login","token_endpoint":"$ISSUER/token","registration_endpoint":"$ISSUER/register",` +
		`"response_types_supported":["code"],"code_challenge_methods_supported":["S256"],"scopes_supported":["read"],"grant_types_supported":["authorization_code"],` +
		`"token_endpoint_auth_methods_supported":["none"],"revocation_endpoint":"$ISSUER/revoke","service_documentation":"$ISSUER/docs",` +
		`"client_id_metadata_document_supported":true,"authorization_response_iss_parameter_supported":true,"jwks_uri":"$ISSUER/keys",` +
		`"subject_types_supported":["public"],"id_token_signing_alg_values_supported":["RS256"],"userinfo_endpoint":"$ISSUER/me"}`
)

// mutations returns the document with one change each, by the change's name.
func mutations(document string) map[string]string {
	changed := map[string]string{"unchanged": document}
	var visit func(path string, value gjson.Result)
	visit = func(path string, value gjson.Result) {
		if value.IsObject() {
			changed[path+"extra is added"], _ = sjson.SetRaw(document, path+"extra", "1")
		}
		if value.Type != gjson.JSON {
			return
		}
		value.ForEach(func(key, member gjson.Result) bool {
			at := path + gjson.Escape(key.String())
			wrong := wrongType(at, member)
			changed[at+" is null"], _ = sjson.SetRaw(document, at, "null")
			changed[at+" is "+wrong], _ = sjson.SetRaw(document, at, wrong)
			changed[at+" is missing"], _ = sjson.Delete(document, at)
			visit(at+".", member)
			return true
		})
	}
	visit("", gjson.Parse(document))
	return changed
}

func wrongType(path string, value gjson.Result) string {
	others := slices.DeleteFunc([]string{`"text"`, `7`, `true`, `[]`, `{}`}, func(text string) bool {
		other := gjson.Parse(text)
		return other.Type == value.Type && other.IsArray() == value.IsArray() || other.IsBool() && value.IsBool()
	})
	return others[hash(mutationSeed+path)%len(others)]
}

func hash(text string) int {
	h := fnv.New32a()
	h.Write([]byte(text))
	return int(h.Sum32() >> 8)
}

func responses(results map[string]string) script {
	s := script{}
	for method, members := range results {
		s[method] = `{"jsonrpc":"2.0","id":` + scriptID + `,"result":{` + members + `}}`
	}
	return s
}

// serve puts the script before the fake's own answers.
func (s script) serve(f *fake) {
	scripted := func(x *exchange) bool { return s[x.what] != "" && x.isModern() == (f.modern || f.modernOnly) }
	f.onIf("*", scripted, func(x *exchange) {
		response, _ := s.answer(x.what, x.id())
		x.send(http.StatusOK, "application/json", response)
	})
}

// mutatedServers change one member of one response or OAuth document each.
func mutatedServers() (servers []accuracyCase) {
	each := func(group string, healthy script, method string, server func(script) accuracyCase) {
		for change, response := range mutations(healthy[method]) {
			// The envelope is the same for every method.
			if !strings.HasPrefix(change, "result.") && method != "initialize" && method != "tools/list" && change != "unchanged" {
				continue
			}
			changed := maps.Clone(healthy)
			changed[method] = response
			c := server(changed)
			c.name, c.seconds = group+method+": "+strings.ReplaceAll(change, `\`, ""), 5
			servers = append(servers, c)
		}
	}
	overHTTP := func(base func(*fake)) func(script) accuracyCase {
		return func(s script) accuracyCase {
			return accuracyCase{level: record.LevelStandard, remote: &verdict{base: all(base, s.serve)}}
		}
	}
	healthy := responses(richResults)
	for _, method := range []string{"initialize", "tools/list", "resources/list", "resources/templates/list", "prompts/list"} {
		each("mutation/", healthy, method, overHTTP(quick))
	}
	for _, method := range []string{"tools/call", "resources/read", "prompts/get"} {
		each("mutation/", healthy, method, func(s script) accuracyCase { return accuracyCase{stdio: scriptedFault, script: s} })
	}
	for method := range richModernResults {
		each("mutation/2026-07-28 ", responses(richModernResults), method, overHTTP(modernOnly))
		each("mutation/both eras ", responses(richModernResults), method, overHTTP(all(quick, dualEra)))
	}

	// Clients check today's members whichever revision was agreed.
	newer := len(servers)
	healthy = maps.Clone(healthy)
	healthy["initialize"] = strings.Replace(healthy["initialize"], "2025-11-25", "2024-11-05", 1)
	for _, method := range []string{"initialize", "tools/list", "resources/list"} {
		each("mutation/2024-11-05 ", healthy, method, overHTTP(quick))
	}
	older := slices.DeleteFunc(servers[newer:], func(c accuracyCase) bool { return !strings.HasSuffix(c.name, " is null") })
	return slices.Concat(servers[:newer], older, mutatedOAuth())
}

func mutatedOAuth() (servers []accuracyCase) {
	const (
		resourcePath = "/.well-known/oauth-protected-resource/mcp"
		issuerPath   = "/.well-known/oauth-authorization-server"
		openIDPath   = "/.well-known/openid-configuration"
	)
	add := func(name string, documents map[string]string) {
		protect := func(f *fake) {
			origin := strings.TrimSuffix(f.url, "/mcp")
			f.on("metadata", func(x *exchange) {
				// The issuer has its own host, or clients would find it without the resource's document.
				if document, found := documents[x.URL.Path]; found && strings.HasPrefix(x.Host, publicName) == (x.URL.Path == resourcePath) {
					jsonBody(strings.NewReplacer("$SERVER", origin, "$ISSUER", strings.Replace(origin, publicName, issuerName, 1)).Replace(document))(x)
				} else {
					status(http.StatusNotFound)(x)
				}
			})
			f.on("*", func(x *exchange) {
				x.set("WWW-Authenticate", `Bearer resource_metadata="`+origin+resourcePath+`"`)
				status(http.StatusUnauthorized)(x)
			})
		}
		servers = append(servers, accuracyCase{name: "mutation/" + name, seconds: 5, level: record.LevelStandard, remote: &verdict{base: protect, tls: trusted}})
	}
	for change, document := range mutations(richResourceDocument) {
		add("resource metadata: "+change, map[string]string{resourcePath: document, issuerPath: richIssuerDocument})
	}
	for change, document := range mutations(richIssuerDocument) {
		add("issuer metadata: "+change, map[string]string{resourcePath: richResourceDocument, issuerPath: document})
		add("OpenID metadata: "+change, map[string]string{resourcePath: richResourceDocument, openIDPath: document})
	}
	return servers
}
