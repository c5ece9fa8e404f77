package plan

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/http/httpguts"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/config"
	"mcplumb/pkg/internal/planning"
	"mcplumb/pkg/internal/secret"
	"mcplumb/pkg/internal/template"
	"mcplumb/pkg/record"
)

// Options are plan's flags and arguments. The zero value reads standard input.
type Options struct {
	Checks       string   `long:"checks" value-name:"LEVEL" description:"How much to send: basic, standard (the default) or full"`
	Name         string   `long:"name" value-name:"NAME" unquote:"false" description:"Give this name to the one URL or command, so that a baseline pairs it with another"`
	Columns      []string `long:"column" value-name:"NAME" unquote:"false" description:"Keep this column of the list of servers, such as owner, for reports to group by"`
	Installed    bool     `long:"installed" description:"Also plan what your own clients load in this folder, and their plugins"`
	Client       string   `long:"client" value-name:"NAME" description:"Read the configs as this client does, instead of telling it from their path and shape; with --installed, read only its own"`
	Headers      []string `long:"header" short:"H" value-name:"'NAME: VALUE'" unquote:"false" description:"Send this header to every remote server; write a secret as ${VARIABLE}"`
	ExpandEnv    []string `long:"expand-env" value-name:"NAME" description:"Declare this variable public, and fill its value into the plan"`
	KeepURL      bool     `long:"keep-url" description:"Declare URL paths and queries public, and use them as written"`
	Env          []string `long:"env" value-name:"NAME=VALUE" unquote:"false" description:"Set a variable for the command after --; write a secret as ${VARIABLE}"`
	AllowEnv     []string `long:"allow-env" value-name:"NAME" description:"Pass this variable on to the command after --, if that is the only server; probe needs the same flag"`
	Sandbox      string   `long:"sandbox" value-name:"KIND" description:"Contain stdio servers with bwrap, docker or podman"`
	SandboxImage string   `long:"sandbox-image" value-name:"IMAGE" description:"The image for --sandbox docker or podman, pinned as NAME@sha256:DIGEST"`
	Calls        string   `long:"calls" value-name:"FILE" description:"Add the calls in this YAML or JSON file to the plan"`
	Call         []string `long:"call" value-name:"'NAME JSON'" unquote:"false" description:"Call this tool of the one server, once, and print the result; probe takes the same flag as its consent"`
	CallReadOnly bool     `long:"call-read-only" description:"Call each tool that declares readOnlyHint, with arguments from its schema; needs --allow-calls"`
	TryClient    []string `long:"try-client" value-name:"NAME" description:"Also run this real client against each server: claude-code, codex, gemini, copilot-cli, opencode, or installed for each on PATH"`
	Shard        string   `long:"shard" value-name:"I/N" description:"Keep the Ith of N stable parts of the plan, counted from 1"`
	ChangedSince string   `long:"changed-since" value-name:"REF" description:"Plan only the packages and configs that differ from this git revision"`
	// OAuthOptions adds OAuthIssuer (--oauth-issuer), OAuthClientID (--oauth-client-id), OAuthClientSecret
	// (--oauth-client-secret), OAuthClientKey (--oauth-client-key) and OAuthScope (--oauth-scope).
	OAuthOptions
	// Selection adds two options: Where string (--where) keeps the servers for which
	// a jq expression is true, and AllowEmpty bool (--allow-empty) accepts input without any.
	cli.Selection

	// Files holds URLs, files and folders; "-" is standard input.
	Files []string
	// Command is a stdio server's command and arguments.
	Command []string

	// unpacked says that Files name the folder into which an archive was unpacked.
	unpacked bool
}

func (o *Options) settings() (settings config.Settings, err error) {
	settings = config.Settings{Checks: record.Level(o.Checks), KeepURL: o.KeepURL}
	if !slices.Contains([]record.Level{"", record.LevelBasic, record.LevelStandard, record.LevelFull}, settings.Checks) {
		return settings, errors.New("--checks must be basic, standard or full")
	}
	if o.Client != "" && !slices.Contains(config.Clients(), o.Client) {
		return settings, fmt.Errorf("--client must be one of %s", strings.Join(config.Clients(), ", "))
	}
	if settings.Columns, err = config.ColumnKeys(o.Columns); err != nil {
		return settings, fmt.Errorf("--column: %w", err)
	}
	if settings.Headers, err = o.headers(); err != nil {
		return settings, err
	}
	if settings.Public, err = o.publicVariables(); err != nil {
		return settings, err
	}
	settings.Sandbox, err = o.sandbox()
	return settings, err
}

func (o *Options) checkName() error {
	if o.Name == "" {
		return nil
	}
	if len(o.Name) > 200 || strings.TrimSpace(o.Name) == "" || !utf8.ValidString(o.Name) || strings.ContainsFunc(o.Name, unicode.IsControl) {
		return errors.New("--name takes up to 200 bytes of printable text")
	}
	oneCommand := len(o.Files) == 0 && len(o.Command) > 0
	oneURL := len(o.Files) == 1 && len(o.Command) == 0 && config.LooksLikeURL(o.Files[0])
	if oneURL {
		_, err := os.Stat(o.Files[0])
		oneURL = err != nil
	}
	if o.Installed || !oneCommand && !oneURL {
		return errors.New("--name needs exactly one URL, or one command after --; a config names its own servers")
	}
	return nil
}

// The errors here never quote a value, which may be a secret.
func (o *Options) headers() (map[string]string, error) {
	headers := map[string]string{}
	for _, header := range o.Headers {
		name, value, _ := strings.Cut(header, ":")
		value = strings.Trim(value, " \t")
		switch {
		case strings.ContainsAny(header, "\r\n\x00"):
			return nil, errors.New("--header: a header cannot hold a line break")
		case !httpguts.ValidHeaderFieldName(name) || !strings.Contains(header, ":"):
			return nil, errors.New("--header must have the form 'Name: value'")
		case value == "" || strings.EqualFold(value, "Bearer"):
			return nil, fmt.Errorf("--header %s has no value; use single quotes, so that the shell leaves ${VARIABLE} alone", name)
		case secret.Named(name, value, o.KeepURL).Text != value:
			return nil, literalSecret("--header " + name)
		}
		for other := range headers {
			if strings.EqualFold(name, other) {
				return nil, fmt.Errorf("--header %s is given twice", name)
			}
		}
		headers[name] = value
	}
	return headers, nil
}

func literalSecret(where string) error {
	return fmt.Errorf("%s holds what looks like a literal secret; put it in an environment variable, write '${TOKEN}' in single quotes in its place, "+
		"and pass --allow-env TOKEN to probe (or --expand-env TOKEN to plan, if it is public)", where)
}

// publicVariables leaves out those that are unset or empty, so that their defaults apply.
func (o *Options) publicVariables() (map[string]string, error) {
	public := map[string]string{}
	for _, name := range o.ExpandEnv {
		if !template.ValidName(name) {
			return nil, errors.New("--expand-env takes the name of one environment variable")
		}
		if value := os.Getenv(name); strings.ContainsAny(value, "\r\n") {
			return nil, fmt.Errorf("--expand-env %s: the value holds a line break", name)
		} else if value != "" {
			public[name] = value
		}
	}
	return public, nil
}

func (o *Options) sandbox() (*record.Sandbox, error) {
	kind := record.SandboxKind(o.Sandbox)
	switch {
	case kind != "" && kind != record.SandboxBwrap && !kind.Container():
		return nil, errors.New("--sandbox must be bwrap, docker or podman")
	case !kind.Container() && o.SandboxImage != "":
		return nil, errors.New("--sandbox-image needs --sandbox docker or podman")
	case kind.Container() && !isPinned(o.SandboxImage):
		return nil, fmt.Errorf("--sandbox %s needs a --sandbox-image that is pinned by digest, as NAME@sha256: and 64 hex digits", kind)
	case kind == "":
		return nil, nil
	}
	return &record.Sandbox{Kind: kind, Image: o.SandboxImage}, nil
}

func isPinned(image string) bool {
	const lower = "abcdefghijklmnopqrstuvwxyz0123456789"
	if strings.HasPrefix(image, "sha256:") { // the id of a local image
		image = "local@" + image
	}
	name, digest, _ := strings.Cut(image, "@sha256:")
	return len(digest) == 64 && strings.Trim(digest, "0123456789abcdef") == "" &&
		name != "" && name[0] != '-' && strings.Trim(strings.ToLower(name), lower+"._-/:") == ""
}

// passOnVariables adds each plain name of --allow-env that the command does not use in some other way.
// Beside other servers it adds none, since the name may be meant for one of those.
func (o *Options) passOnVariables(env map[string]string) {
	if len(o.Files) > 0 || o.Installed {
		return
	}
	written := strings.Join(slices.Concat(o.Command, o.Env), " ")
	for _, name := range o.AllowEnv {
		_, set := env[name]
		referred := slices.ContainsFunc(template.Parse(written), func(part template.Part) bool { return part.Name == name })
		// After --allow-env $TOKEN, what looks like a name is the secret itself.
		_, exported := os.LookupEnv(name)
		isName := template.ValidName(name) && (exported || name == strings.ToUpper(name) && secret.Named("", name, false).Text == name)
		if isName && !set && !referred {
			env[name] = "${" + name + "}"
		}
	}
}

// command makes the server for the words after --, or nil when there are none.
func (o *Options) command(settings config.Settings) (*record.Server, error) {
	if len(o.Command) == 0 {
		if len(o.Env) > 0 {
			return nil, errors.New("--env needs a command after --")
		}
		return nil, nil
	}
	if o.Command[0] == "" {
		return nil, errors.New("the command after -- is empty")
	}
	env := map[string]string{}
	for _, pair := range o.Env {
		name, value, ok := strings.Cut(pair, "=")
		if !ok || !template.ValidName(name) {
			return nil, errors.New("--env must have the form NAME=VALUE")
		}
		if strings.ContainsAny(value, "\r\n") {
			return nil, fmt.Errorf("--env %s: the value holds a line break", name)
		}
		env[name] = value
	}
	o.passOnVariables(env)
	entry, err := config.Command(o.Command, env)
	if err != nil {
		return nil, err
	}
	entry.Name = cmp.Or(o.Name, entry.Name)
	server := entry.Server(settings)
	// An encoded command reads like a secret, and is better reported as what it is.
	if len(server.Plan.Withheld) > 0 && !slices.ContainsFunc(planning.Risks(&server.Plan), planning.Denies) {
		return nil, literalSecret("the command's " + server.Plan.Withheld[0])
	}
	return server, nil
}
