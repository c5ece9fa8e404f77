# A healthy server, and the words in which the other files describe odd ones.
# pkg/internal/trialtest/server_test.go serves them.

def string: {type: "string"};
def object($properties): {type: "object", properties: $properties};
def tool($name): {name: $name, description: "Tool \($name[-20:]) does a job.", inputSchema: object({query: string})};
def text($text): {type: "text", text: $text};
def prose($length): [range($length / 6 + 1) | "word\(.) "] | add[:$length - 1] + ".";

def healthy: {
  transport: "http",
  pages: [{tools: [tool("lookup") + {annotations: {readOnlyHint: true}}]}],
  results: {
    initialize: {protocolVersion: "$offered", capabilities: {tools: {}}, serverInfo: {name: "odd", version: "1"}},
    "server/discover": {supportedVersions: ["2026-07-28"], capabilities: {tools: {}}, _meta: {"io.modelcontextprotocol/serverInfo": {name: "odd", version: "1"}}},
    ping: {},
    "tools/call": {content: [text("Green tea costs three euros.")]}
  }
};

def server($name; change): healthy | .name = $name | change;
def stdio: .transport = "stdio";
def events: .events = true;

# These add a second tool.
def withTool(change): .pages[0].tools += [tool("second") | change];
def named($name): .pages[0].tools += [tool($name)];
def input($schema): withTool(.inputSchema = $schema);
def argument($schema): input(object({value: $schema}));
def output($schema): withTool(.outputSchema = $schema);

def tools($count): .pages[0].tools += [range($count - 1) | tool("tool\(.)")];
def pages($count): .pages += [range($count - 1) | {tools: [tool("paged\(.)")]}] | reduce range($count - 1) as $i (.; .pages[$i].nextCursor = "page\($i)");
def greeting(change): .results.initialize |= change;
def reply($method; $how): .replies[$method] = $how;
def result($result): .call = true | .results["tools/call"] = $result;
def promises($schema): .pages[0].tools[0].outputSchema = $schema;
def declares($capability): greeting(.capabilities[$capability] = {});
