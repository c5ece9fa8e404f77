# Servers that were written after the profiles were tuned. Tune nothing to them: move a server to tuned.jq first.

def described: string + {description: "What to look for."};
def nullable($schema): {anyOf: [$schema, {type: "null"}]};

# As frameworks write them
server("Pydantic with optional arguments"; stdio | input(object({query: (string + {title: "Query"}), limit: (nullable({type: "integer"}) + {default: null, title: "Limit"})}) + {required: ["query"], title: "searchArguments"})),
server("Pydantic with a model"; input(object({item: {"$ref": "#/$defs/Item"}}) + {"$defs": {Item: (object({kind: {"$ref": "#/$defs/Kind"}}) + {title: "Item"}), Kind: (string + {enum: ["a", "b"], title: "Kind"})}})),
server("FastMCP wraps a string"; stdio | promises(object({result: string}) + {required: ["result"], "x-fastmcp-wrap-result": true}) | result({content: [text("Green tea is in stock.")], structuredContent: {result: "Green tea is in stock."}})),
server("Zod with a record"; events | input(object({labels: {type: "object", propertyNames: string, additionalProperties: string}}) + {"$schema": "http://json-schema.org/draft-07/schema#"})),
server("Zod with a passthrough"; input(object({id: described}) + {additionalProperties: {}, "$schema": "https://json-schema.org/draft/2020-12/schema"})),
server("Zod with a safe integer"; stdio | argument({type: "integer", minimum: -9007199254740991, maximum: 9007199254740991})),
server("Go with a nullable slice"; input(object({tags: {type: ["null", "array"], items: string}}) + {additionalProperties: false})),
server("schemars with a format"; stdio | input(object({count: {type: "integer", format: "uint32", minimum: 0}}) + {title: "Request", "$schema": "http://json-schema.org/draft-07/schema#"})),
server("OpenAPI with OData arguments"; named("users.list") | input(object({"$filter": described, "$top": {type: "integer"}}))),
server("OpenAPI with a file"; input(object({upload: {type: "file"}, note: (string + {example: "hi", nullable: true})}))),
server("PHP with an empty array"; input({type: "object", properties: []})),
server("Java with nulls"; .session = true | withTool(.title = null | .outputSchema = null | .annotations = null | ._meta = null)),

# Schemas
server("required as a string further down"; argument(object({a: string}) + {required: "a"})),
server("enum as an object"; stdio | argument(string + {enum: {a: "A", b: "B"}})),
server("type bool"; argument({type: "bool", description: "Whether to."})),
server("a union of two objects at the root"; input({oneOf: [object({a: string}), object({b: string})]})),
server("if and then at the root"; input(object({a: string, b: string}) + {if: {required: ["a"]}, then: {required: ["b"]}})),
server("reference to another property"; input(object({from: described, to: {"$ref": "#/properties/from"}}))),
server("enum of 400 values"; argument(string + {enum: [range(400) | "zone-number-\(.)"]})),
server("150 arguments"; stdio | input(object([range(150) | {key: "field\(.)", value: string}] | from_entries))),
server("output with a pattern of Python"; output(object({id: (string + {pattern: "(?P<id>\\d+)"})}))),
server("output with a union at the root"; output({anyOf: [object({a: string}), {type: "null"}]})),

# Names, descriptions and lists
server("name in Japanese"; named("検索")),
server("name with the server's own prefix"; named("mcp__other__search")),
server("names that differ in case"; named("Search") | named("search")),
server("names that differ in a slash and a dot"; stdio | named("repo/get") | named("repo.get")),
server("name of 90 characters"; named("list_" * 18)),
server("alias with an underscore"; .alias = "my_team_docs" | .call = true),
server("description in Markdown"; withTool(.description = "# Search\n\n" + prose(3000) + "\n\n```json\n{\"a\": 1}\n```")),
server("description is a number"; withTool(.description = 7)),
server("tool with icons and _meta"; withTool(.icons = [{src: "https://example.com/a.png"}] | ._meta = {"example.com/team": "a"} | .title = "Second")),
server("3 pages over HTTP+SSE"; .transport = "sse" | pages(3)),
server("cursor is a number"; pages(2) | .pages[0].nextCursor = 2),
server("2 pages that end in an empty cursor"; stdio | pages(2) | .pages[1].nextCursor = ""),
server("300 tools over events"; events | tools(300)),

# Handshakes and messages
server("revision 2025-06-18 with a session"; events | .session = true | greeting(.protocolVersion = "2025-06-18") | .call = true),
server("version is a number"; greeting(.serverInfo.version = 1)),
server("unknown capability"; stdio | greeting(.capabilities.sampling = {} | .capabilities.experimental = {x: {}})),
server("listChanged as a string"; greeting(.capabilities.tools.listChanged = "true")),
server("only prompts are declared"; stdio | greeting(.capabilities = {prompts: {}}) | .results["prompts/list"] = {prompts: [{name: "hello"}]}),
server("prompts get an error"; declares("prompts") | reply("prompts/list"; {error: -32603})),
server("initialized gets 202 and text"; reply("notifications/initialized"; {status: 202, contentType: "text/plain", body: "Accepted"})),
server("GET gets 406"; reply("GET"; {status: 406})),
server("three lines of banner"; stdio | .banner = "\n=== odd 1.0 ===\nReady\n"),
server("comments between events"; events | reply("tools/list"; {frame: ": ping\n\nid: 1\nevent: message\ndata: %s\n\n"})),

# Results
server("result in two blocks"; stdio | result({content: [text("Green tea: in stock."), text("Black tea: sold out.")], isError: false})),
server("result with a link"; result({content: [text("Green tea is in stock."), {type: "resource_link", uri: "file:///tea", name: "tea"}]})),
server("result with null members"; result({content: [text("Green tea is in stock.") + {annotations: null}], structuredContent: null, isError: false})),
server("structuredContent without a schema"; events | result({content: [text("Found two teas.")], structuredContent: {teas: ["sencha", "matcha"]}})),
server("result of 700 rows"; result({content: [text([range(700) | {id: ., name: "Tea number \(.)"}] | tojson)]}))
