// Package trial runs a real client against a server, and notes what the client shows its model.
//
// The client meets only this package: a stand-in for its model, a relay to the
// server, and a healthy control server whose tool shows that the trial itself works.
package trial

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/wire/netguard"
	"mcplumb/pkg/internal/wire/stdio"
	"mcplumb/pkg/record"
)

// Server is the server under trial. It has either a Command or an HTTP client.
type Server struct {
	// Name is the one that the client knows it by.
	Name      string
	Transport record.Transport
	Command   *stdio.Command
	HTTP      *netguard.Client
	MayDelete bool
	// Tools are those that probe listed.
	Tools []record.Tool
	// Calls has a nil for each planned call that is not to be ordered.
	Calls []*Call
	// Blot overwrites the credentials in what the server sends.
	Blot func([]byte) []byte
}

// Call is a planned call of a tool. The client is told the arguments as they
// were Written, and the server gets them as Filled, which may hold secrets.
type Call struct {
	Tool            string
	Written, Filled []byte
}

// Runner runs the trials of one invocation.
type Runner struct {
	// folder holds every trial's home, and a cache that they share.
	folder func() (string, error)
	remove func()
}

// NewRunner does no work until the first trial. The runner must be closed.
func NewRunner() *Runner {
	r := &Runner{remove: func() {}}
	r.folder = sync.OnceValues(func() (string, error) {
		folder, err := os.MkdirTemp(tempOutsideHome(), folderPrefix)
		remove := func() { _ = os.RemoveAll(folder) } // what stays is in the system's temporary folder
		withdraw := cli.BeforeForcedExit(remove)
		r.remove = func() {
			remove()
			withdraw()
		}
		return folder, err
	})
	return r
}

// Close removes what the clients wrote.
func (r *Runner) Close() { r.remove() }

// Options say how a trial is run.
type Options struct {
	Limit time.Duration
	// Output hears each line that the client prints, when set.
	Output func(line string)
}

// trial is one client's run against one server.
type trial struct {
	Server
	Options
	recipe *clients.Recipe
	// secret begins every path, since other users of the machine may reach the listener.
	secret       string
	tap, control *tap
	model        *model
	remote       *remoteRelay
	// serving is read-locked by each request, so that the trial can wait for them all.
	serving sync.RWMutex
}

// Run tries the server in one client.
func (r *Runner) Run(ctx context.Context, client *clients.Client, server Server, opts Options) record.ClientRun {
	facts := record.ClientRun{Client: client.Name}
	start := time.Now()
	t := &trial{Server: server, Options: opts, recipe: client.Run, secret: "/" + rand.Text()}
	t.tap, t.control = newTap(server.Blot, len(server.Calls)), newTap(nil, 0)
	t.model, t.remote = newModel(t), &remoteRelay{trial: t}

	facts.Fault, facts.Isolated = t.run(ctx, r), isolates()
	facts.SessionsLeftOpen = t.remote.endSessions(ctx)
	seen := t.tap.snapshot()
	facts.Version = cmp.Or(t.control.snapshot().version, seen.version)
	facts.Configured, facts.Connected, facts.Listed = seen.contacted, seen.connected, seen.listed
	// What the relay held back matters only if something is missing.
	if facts.Fault != "" || t.model.missesSomething() {
		facts.Fault = cmp.Or(seen.fault, facts.Fault)
	}
	if facts.Fault == "" {
		facts.Tools, facts.Calls = t.model.tools, t.model.calls
	}
	facts.Millis = record.Millis(time.Since(start))
	return facts
}

// run returns once the client, the server's processes and the home are gone.
func (t *trial) run(ctx context.Context, r *Runner) record.RunFault {
	ctx, cancel := context.WithTimeout(ctx, t.Limit)
	defer cancel()
	home, err := r.newHome()
	if err != nil {
		return t.notStarted(err)
	}
	defer home.remove()
	client, listener, err := startEnclosed(func(address string) (stdio.Command, error) { return t.command(home, address) })
	if err != nil {
		return t.notStarted(err)
	}
	server := &http.Server{Handler: t.handler(ctx)}
	go func() { _ = server.Serve(listener) }() // it ends with Close
	defer func() {
		client.Kill()
		cancel()
		server.Close()
		t.serving.Lock() // for good: a request that comes later is turned away
	}()
	select {
	case fault := <-t.model.done:
		return fault
	case <-client.Exited:
		return record.RunExited
	case <-ctx.Done():
		return record.RunTimeout
	}
}

func (t *trial) notStarted(err error) record.RunFault {
	if t.Output != nil {
		t.Output(err.Error())
	}
	return record.RunNotStarted
}

// The paths of the listener, after the secret.
const (
	modelPath   = "/model"
	serverPath  = "/server/mcp"
	controlPath = "/control/mcp"
)

// handler serves the client. It is also the client's proxy, and as that refuses everything.
func (t *trial) handler(ctx context.Context) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		path, known := strings.CutPrefix(r.URL.Path, t.secret)
		if !known || r.URL.Host != "" || !t.serving.TryRLock() {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		defer t.serving.RUnlock()
		switch {
		case strings.HasPrefix(path, modelPath):
			t.model.ServeHTTP(w, r)
		case path == controlPath:
			t.serveControl(ctx, w, r)
		case t.Command != nil:
			t.relayCommand(ctx, w)
		default:
			t.remote.relay(w, r, path)
		}
	})
}
