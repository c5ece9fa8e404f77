//go:build interop

package e2e

import (
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/testkit"
)

const nginxConfig = `
daemon off; master_process off; pid nginx.pid; error_log stderr crit;
events {}
http {
  access_log off;
  client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
  limit_req_zone $server_port zone=slow:1m rate=5r/s;
  upstream replicas { %s }
  server {
    listen %s %s;
    location / { proxy_pass http://replicas; proxy_set_header Host $http_host; %s }
  }
}`

func startNginx(t *testing.T, directives string, backends ...string) string {
	return startBalancer(t, "", directives, backends...)
}

// startBalancer puts upstream, such as a balancing method, before the list of backends.
func startBalancer(t *testing.T, upstream, directives string, backends ...string) string {
	return "http://" + runNginx(t, upstream, "", directives, backends...) + "/mcp"
}

// runNginx returns the address that it listens on. listen follows that address in the config.
func runNginx(t *testing.T, upstream, listen, directives string, backends ...string) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	front, dir := listener.Addr().String(), t.TempDir()
	listener.Close()
	for _, backend := range backends {
		u, _ := url.Parse(backend)
		upstream += "server " + u.Host + "; "
	}
	if err := os.WriteFile(filepath.Join(dir, "nginx.conf"), fmt.Appendf(nil, nginxConfig, upstream, front, listen, directives), 0o600); err != nil {
		t.Fatal(err)
	}
	nginx := exec.CommandContext(t.Context(), "nginx", "-e", "stderr", "-p", dir, "-c", "nginx.conf")
	nginx.Stderr = t.Output()
	if err := nginx.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = nginx.Wait() })
	// nginx writes this file once it listens. A dial proves less: a process that
	// another test is starting may still hold the listener that was closed above.
	for range 500 {
		if _, err := os.Stat(filepath.Join(dir, "nginx.pid")); err == nil {
			return front
		}
		time.Sleep(20 * time.Millisecond)
	}
	t.Fatal("nginx did not start")
	return ""
}

func TestBehindNginx(t *testing.T) {
	const (
		chunked   = "proxy_http_version 1.1;"
		streaming = chunked + "proxy_buffering off;"
		// nginx buffers by default. The TypeScript SDK turns that off with a header.
		buffering = "proxy_ignore_headers X-Accel-Buffering;"
		gzipping  = "gzip on; gzip_types *; gzip_min_length 0; gzip_proxied any;"
	)
	goSDK, goReplica := testkit.GoServer(t, "gosdk-stateful"), testkit.GoServer(t, "gosdk-stateful")
	ts, tsReplica := testkit.NodeServer(t, "ts1-stateful"), testkit.NodeServer(t, "ts1-stateful")
	modern := testkit.NodeServer(t, "ts2-modern")
	affinity := fails("mcp.deployment.no_session_affinity")
	type setup struct {
		name, directives string
		backends, want   []string
		says             string
	}
	concurrently(t, []setup{
		{"Go SDK, streaming", streaming, []string{goSDK}, nil, ""},
		{"TypeScript SDK, streaming", streaming, []string{ts}, nil, ""},
		{"2026-07-28, streaming", streaming, []string{modern}, nil, ""},
		{"gzip that flushes", streaming + gzipping, []string{goSDK}, nil, ""},
		{"stateless replicas", streaming, []string{testkit.GoServer(t, "gosdk-stateless"), testkit.GoServer(t, "gosdk-stateless")}, nil, ""},
		{"Go SDK, round-robin", streaming, []string{goSDK, goReplica}, affinity, "affinity"},
		{"TypeScript SDK, round-robin", streaming, []string{ts, tsReplica}, affinity, "affinity"},
		{"Go SDK, nginx's defaults", "", []string{goSDK}, fails(reliability + "get.failed"), "buffering"},
		{"TypeScript SDK, buffered", buffering, []string{ts}, fails(reliability + "get.failed"), "buffering"},
		{"2026-07-28, buffered", buffering, []string{modern}, warns(reliability + "get.failed"), "buffering"},
		{"Go SDK, gzipped", chunked + gzipping, []string{goSDK}, fails("mcp.deployment.compressed_stream"), "gzip"},
		{"2026-07-28, gzipped", chunked + buffering + gzipping, []string{modern}, fails("mcp.deployment.compressed_stream"), "gzip"},
	}, func(s setup) string { return s.name }, func(t *testing.T, s setup) {
		server, _ := shellServer(t, `plan "$URL"`+pipeline(consented), "URL="+startNginx(t, s.directives, s.backends...))
		expect(t, server, s.want, s.says, "")
	})
}

// sessionsFaredAlike reports whether the first session and at least ten more were all kept, or all lost.
func sessionsFaredAlike(server gjson.Result) bool {
	era := server.Get("probe.legacy")
	if era.Get("complete").Bool() {
		return era.Get("affinity.sessionsKept").Int() >= 10 && era.Get("affinity.sessionsLost").Int() == 0 && server.Get("stream.legacy.complete").Bool()
	}
	return era.Get("affinity.sessionsLost").Int() >= 10 && era.Get("affinity.sessionsKept").Int() == 0
}

// Each of the twenty runs gets an nginx of its own, so that they share no limit and no round-robin order.
func TestVerdictsHoldBehindNginx(t *testing.T) {
	const (
		streaming = "proxy_http_version 1.1; proxy_buffering off;"
		limited   = streaming + "limit_req zone=slow;"
	)
	healthy, replica, broken := testkit.GoServer(t, "gosdk-stateful"), testkit.GoServer(t, "gosdk-stateful"), testkit.GoServer(t, "broken")
	for _, s := range []struct {
		name, upstream, directives string
		backends, want             []string
	}{
		{"limit_req", "", limited, []string{healthy}, nil},
		{"limit_req with a burst", "", streaming + "limit_req zone=slow burst=10 nodelay;", []string{healthy}, nil},
		{"limit_req with 429", "", limited + "limit_req_status 429;", []string{healthy}, nil},
		{"limit_req before a broken server", "", limited, []string{broken}, []string{"fail " + runtime + "tools_list.invalid", "warn mcp.tool.schema_invalid", "warn " + reliability + "get.content_type"}},
		{"hash of the session id", "hash $http_mcp_session_id;", streaming, []string{healthy, replica}, fails(noAffinity)},
	} {
		t.Run(s.name, func(t *testing.T) {
			var runs sync.WaitGroup
			var excused atomic.Bool
			for range 20 {
				url := startBalancer(t, s.upstream, s.directives, s.backends...)
				runs.Go(func() {
					t.Run("run", func(t *testing.T) {
						server := onlyServer(t, runStages(t, []string{url}, consented, ""))
						// Once in about 2,000 runs the hash treats every session alike, which no check can tell from one server.
						if s.upstream != "" && sessionsFaredAlike(server) && !excused.Swap(true) {
							return
						}
						got := slices.DeleteFunc(findings(server), func(f string) bool { return strings.HasPrefix(f, "info ") })
						if !slices.Equal(got, s.want) || (server.Get("score.gate").Str == "pass") != (s.want == nil) {
							t.Errorf("got %s\nprobe: %s\nstream: %s", server.Get("score.findings.#.[id,message]"), server.Get("probe"), server.Get("stream"))
						}
					})
				})
			}
			runs.Wait()
		})
	}
}
