// Command servers runs one MCP server built on a real Go SDK.
//
//	servers MODE
//
// An HTTP mode listens on a free loopback port, prints its endpoint as the
// first line of standard output, and ends when standard input closes. The mode
// "client" runs the official client instead, for make accuracy.
package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/mark3labs/mcp-go/server"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

var modes = map[string]func() error{
	"gosdk-stateful":  func() error { return serveAt("/mcp", goSDKHandler(nil)) },
	"gosdk-events":    func() error { return serveAt("/mcp", goSDKHandler(withEventStore())) },
	"gosdk-stateless": func() error { return serveAt("/mcp", goSDKHandler(&mcp.StreamableHTTPOptions{Stateless: true})) },
	"gosdk-sse":       func() error { return serveAt("/sse", mcp.NewSSEHandler(always(goSDKServer()), nil)) },
	"gosdk-auth":      serveProtected,
	"gosdk-stdio":     func() error { return goSDKServer().Run(context.Background(), &mcp.StdioTransport{}) },
	"gosdk-faulty":    func() error { return faultyServer().Run(context.Background(), &mcp.StdioTransport{}) },
	"mcpgo-default":   func() error { return serveAt("/mcp", mcpGoHandler()) },
	"mcpgo-stateful":  func() error { return serveAt("/mcp", mcpGoHandler(server.WithStateful(true))) },
	"mcpgo-stdio":     func() error { return server.ServeStdio(mcpGoServer()) },
	"widgets-stdio":   func() error { return widgetServer().Run(context.Background(), &mcp.StdioTransport{}) },
	"widgets":         serveWidgets,
	"client":          runClient,
	"broken":          func() error { return serveAt("/mcp", brokenHandler()) },
}

func main() {
	if len(os.Args) != 2 || modes[os.Args[1]] == nil {
		fmt.Fprintln(os.Stderr, "usage: servers", strings.Join(slices.Sorted(maps.Keys(modes)), "|"))
		os.Exit(2)
	}
	if err := modes[os.Args[1]](); err != nil {
		fmt.Fprintln(os.Stderr, "servers:", err)
		os.Exit(1)
	}
}

func serveAt(path string, handler http.Handler) error {
	return serve(path, func(mux *http.ServeMux, _ string) { mux.Handle(path, handler) })
}

// serve lets route add the handlers once the server's origin is known.
func serve(path string, route func(mux *http.ServeMux, origin string)) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	mux, origin := http.NewServeMux(), "http://"+listener.Addr().String()
	route(mux, origin)

	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	done := make(chan error, 2)
	go func() { done <- http.Serve(listener, mux) }()
	go func() {
		_, err := io.Copy(io.Discard, os.Stdin)
		done <- err
	}()
	fmt.Println(origin + path)
	select {
	case err = <-done:
	case <-ctx.Done():
	}
	return err
}
