// Package clients holds what is known of each MCP client, as one value in a file
// of its own: its names, its configs, how it signs in, and its limits.
package clients

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"mcplumb/pkg/record"
)

// Client is an application, a model API or an official SDK.
type Client struct {
	Name  record.ClientName `json:"name"`
	Title string            `json:"title"`
	// Kind is empty for a client whose configs are read, and that gets no verdict.
	Kind Kind `json:"kind"`
	// Embeds is the SDK that it talks to servers with, where that is known.
	Embeds record.ClientName `json:"-"`
	// LegacyOnly says that it never speaks 2026-07-28.
	LegacyOnly bool `json:"-"`

	Configs []Config `json:"-"`
	SignIn  SignIn   `json:"-"`
	// Widgets is nil for a client that is not known to show any.
	Widgets *Widgets `json:"-"`
	Limits  []Limit  `json:"limits"`
	// Reacts is what it was seen to do on a fault, where that is not what its SDK does.
	Reacts func(Fault) record.Fit `json:"-"`
	// Run is nil unless plan --try-client can run it.
	Run *Recipe `json:"run,omitempty"`
}

// Kind tells a program that people use from a part that they build with.
type Kind string

// The kinds. A model API makes no connection: the program that calls it does.
const (
	Application Kind = "application"
	ModelAPI    Kind = "model-api"
	SDK         Kind = "sdk"
)

const (
	stdio = record.TransportStdio
	http  = record.TransportHTTP
	sse   = record.TransportSSE
	auto  = record.TransportAuto
)

// All lists the clients in the order of a report.
var All = sync.OnceValue(func() (all []*Client) {
	for _, c := range []Client{
		claudeCode(), claudeDesktop(), claudeConnectors(), codex(), chatGPT(), openAIAPI(), gemini(), geminiAPI(),
		vscode(), cursor(), windsurf(), bedrock(), copilotStudio(), copilotCLI(), opencode(),
		kiro(), qwen(), cline(), roo(), zed(), continueDev(), goose(),
		typeScript(), typeScript2(), python(), goSDK(),
	} {
		c.Limits = slices.Concat(c.SignIn.limits(c.Name), c.Limits, c.Widgets.limits(c.Name))
		for i := range c.Configs {
			c.Configs[i].Client = &c
		}
		all = append(all, &c)
	}
	return all
})

// Judged lists the clients that get a verdict.
var Judged = sync.OnceValue(func() []*Client {
	return slices.DeleteFunc(slices.Clone(All()), func(c *Client) bool { return c.Kind == "" })
})

// Configs lists every kind of config, in the order in which a path is matched with them.
var Configs = sync.OnceValue(func() (configs []*Config) {
	for _, c := range append(slices.Clip(All()), &Client{Configs: neutralConfigs()}) {
		for i := range c.Configs {
			configs = append(configs, &c.Configs[i])
		}
	}
	return configs
})

// Names lists the clients that get a verdict.
func Names() (names []record.ClientName) {
	for _, c := range Judged() {
		names = append(names, c.Name)
	}
	return names
}

// Named finds a client. One that only a later release knows is taken for an application.
func Named(name record.ClientName) *Client {
	if i := slices.IndexFunc(All(), func(c *Client) bool { return c.Name == name }); i >= 0 {
		return All()[i]
	}
	return &Client{Name: name, Title: string(name), Kind: Application}
}

// ConfigNamed finds a kind of config, or gives nil.
func ConfigNamed(name string) *Config {
	if i := slices.IndexFunc(Configs(), func(c *Config) bool { return c.Name == name }); i >= 0 {
		return Configs()[i]
	}
	return nil
}

// Owner is the client that loads a kind of config. It is nil unless that client gets a verdict.
func Owner(config string) *Client {
	if c := ConfigNamed(config); c != nil && c.Client != nil && c.Client.Kind != "" {
		return c.Client
	}
	return nil
}

// Parse reads the names of clients that get a verdict, which may be joined by commas.
func Parse(values []string) (names []record.ClientName, _ error) {
	for _, list := range values {
		for value := range strings.SplitSeq(list, ",") {
			name := record.ClientName(strings.ToLower(strings.TrimSpace(value)))
			if !slices.Contains(Names(), name) {
				return nil, fmt.Errorf("%q is no known client; the clients are %s", value, strings.Trim(fmt.Sprint(Names()), "[]"))
			}
			names = append(names, name)
		}
	}
	return names, nil
}
