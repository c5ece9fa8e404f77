package main

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
)

// job is one server to use. The type of that name in pkg/internal/e2e/clients_test.go describes it.
type job struct {
	ID, Seconds   int
	URL, Token    string
	OldSSE, Twice bool
	Command       []string
	Env           map[string]string

	roots  *x509.CertPool
	signIn string
}

// runClient answers each job on standard input with one line.
func runClient() error {
	authority, err := os.ReadFile(os.Getenv("CA_FILE"))
	if err != nil {
		return err
	}
	// The SDK resolves the host of a redirect by itself, and no query may leave the machine.
	net.DefaultResolver = &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		return nil, errors.New("the test has no DNS")
	}}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(authority)
	for jobs := json.NewDecoder(os.Stdin); ; {
		j := &job{roots: roots}
		if err := jobs.Decode(j); err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		go j.run()
	}
}

func (j *job) run() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Duration(j.Seconds)*time.Second)
	defer cancel()
	answer := map[string]any{"id": j.ID}
	if err := j.use(ctx); err != nil {
		answer["error"], answer["signIn"] = err.Error(), j.signIn
	}
	_ = json.NewEncoder(os.Stdout).Encode(answer)
}

func (j *job) use(ctx context.Context) error {
	session, err := j.connect(ctx)
	if err != nil {
		return err
	}
	found, err := listAll(ctx, session)
	switch {
	case err != nil:
	case j.Command != nil:
		err = found.call(ctx, session)
	case j.Twice:
		if _, err = j.connect(ctx); err == nil {
			_, err = listAll(ctx, session)
		}
	}
	return err
}

func (j *job) connect(ctx context.Context) (*mcp.ClientSession, error) {
	transport, err := j.transport()
	if err != nil {
		return nil, err
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "accuracy", Version: "1"}, &mcp.ClientOptions{
		ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			return &mcp.ElicitResult{Action: "decline"}, nil
		},
	})
	session, err := client.Connect(ctx, transport, nil)
	if err == nil {
		context.AfterFunc(ctx, func() { session.Close() })
	}
	return session, err
}

func (j *job) transport() (mcp.Transport, error) {
	if j.Command != nil {
		command := exec.Command(j.Command[0], j.Command[1:]...)
		for name, value := range j.Env {
			command.Env = append(command.Env, name+"="+value)
		}
		return &mcp.CommandTransport{Command: command, TerminateDuration: time.Second}, nil
	}
	client := &http.Client{Transport: j}
	switch {
	case j.OldSSE:
		return &mcp.SSEClientTransport{Endpoint: j.URL, HTTPClient: client}, nil
	case j.Token != "":
		return &mcp.StreamableClientTransport{Endpoint: j.URL, HTTPClient: client}, nil
	}
	handler, err := auth.NewAuthorizationCodeHandler(&auth.AuthorizationCodeHandlerConfig{
		PreregisteredClient: &oauthex.ClientCredentials{ClientID: "accuracy"}, RedirectURL: "http://127.0.0.1/callback", Client: client,
		AuthorizationCodeFetcher: func(_ context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
			j.signIn = args.URL
			return nil, errors.New("sign-in was reached")
		},
	})
	return &mcp.StreamableClientTransport{Endpoint: j.URL, HTTPClient: client, OAuthHandler: handler}, err
}

// RoundTrip connects only to the job's loopback port, whatever a server names.
func (j *job) RoundTrip(request *http.Request) (*http.Response, error) {
	if own, err := url.Parse(j.URL); err != nil || own.Port() != request.URL.Port() {
		return nil, errors.New("not a port of the test")
	}
	if j.Token != "" {
		request = request.Clone(request.Context())
		request.Header.Set("Authorization", "Bearer "+j.Token)
	}
	transport := http.Transport{
		TLSClientConfig: &tls.Config{RootCAs: j.roots}, DisableKeepAlives: true,
		DialContext: func(ctx context.Context, network, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, "127.0.0.1:"+request.URL.Port())
		},
	}
	return transport.RoundTrip(request)
}

type catalog struct {
	tools     []*mcp.Tool
	resources []*mcp.Resource
	prompts   []*mcp.Prompt
}

func listAll(ctx context.Context, session *mcp.ClientSession) (found catalog, err error) {
	declared := session.InitializeResult().Capabilities
	if declared == nil {
		return found, nil
	}
	if declared.Resources != nil {
		var refusal *jsonrpc.Error
		if collect(session.ResourceTemplates(ctx, nil), &err); errors.As(err, &refusal) && refusal.Code == jsonrpc.CodeMethodNotFound {
			err = nil
		}
		found.resources = collect(session.Resources(ctx, nil), &err)
	}
	if declared.Tools != nil {
		found.tools = collect(session.Tools(ctx, nil), &err)
	}
	if declared.Prompts != nil {
		found.prompts = collect(session.Prompts(ctx, nil), &err)
	}
	return found, err
}

// collect adds a list's failure to failed.
func collect[Item any](list iter.Seq2[*Item, error], failed *error) (items []*Item) {
	for item, err := range list {
		*failed = errors.Join(*failed, err)
		if item != nil {
			items = append(items, item)
		}
	}
	return items
}

func (c catalog) call(ctx context.Context, session *mcp.ClientSession) (err error) {
	readOnly := func(t *mcp.Tool) bool { return t.Annotations != nil && t.Annotations.ReadOnlyHint }
	if i := slices.IndexFunc(c.tools, readOnly); i >= 0 {
		_, err = session.CallTool(ctx, &mcp.CallToolParams{Name: c.tools[i].Name})
	}
	if err == nil && len(c.resources) > 0 {
		_, err = session.ReadResource(ctx, &mcp.ReadResourceParams{URI: c.resources[0].URI})
	}
	if err == nil && len(c.prompts) > 0 {
		_, err = session.GetPrompt(ctx, &mcp.GetPromptParams{Name: c.prompts[0].Name})
	}
	return err
}
