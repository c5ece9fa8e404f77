package spec

// The extensions that some check examines.
const (
	AppsExtension        = "io.modelcontextprotocol/ui"
	TasksExtension       = "io.modelcontextprotocol/tasks"
	CredentialsExtension = "io.modelcontextprotocol/oauth-client-credentials"
)

// Extensions lists those whose names may always be recorded.
var Extensions = []string{
	AppsExtension, TasksExtension, CredentialsExtension,
	"io.modelcontextprotocol/enterprise-managed-authorization", "io.modelcontextprotocol/skills",
}

const (
	// WidgetMIMEType marks a resource as a widget of MCP Apps.
	WidgetMIMEType = "text/html;profile=mcp-app"
	// MaxWidgets is how many are read in one era.
	MaxWidgets = 100
)
