// Package act is what probe and sse-observe share: consent, approval,
// credentials, and working through a fleet side by side.
package act

import (
	"bytes"
	"cmp"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"strings"
	"time"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/netguard"
	"mcplumb/pkg/internal/template"
	"mcplumb/pkg/internal/text"
)

const (
	defaultTimeout     = 3 * time.Second
	maxTimeout         = time.Minute
	defaultConcurrency = 256
	defaultPerHost     = 16
)

// Settings are the flags of both acting stages. No consent flag reads the environment.
type Settings struct {
	cli.Selection

	AllowNetwork          bool     `long:"allow-network" description:"Permit requests to public HTTPS hosts"`
	AllowLocalNetwork     bool     `long:"allow-local-network" description:"Permit loopback too"`
	AllowCIDR             []string `long:"allow-cidr" value-name:"PREFIX" description:"Permit this private range too, with IP literals and plain http in it"`
	AllowSessionLifecycle bool     `long:"allow-session-lifecycle" description:"Permit one DELETE for each session that this stage opens"`
	AllowEnv              []string `long:"allow-env" value-name:"NAME[=ORIGIN]" description:"Permit sending this variable to that origin; a bare NAME or glob goes to any server in the plan"`
	AllowConfigSecrets    bool     `long:"allow-config-secrets" description:"Permit using the secrets that are written in a config file"`

	ApprovalDigest  *string `long:"runtime-approval-digest" value-name:"DIGEST" description:"Contact nothing unless the whole plan has this digest"`
	ApprovedPlan    *string `long:"approved-plan" value-name:"FILE" description:"Contact nothing unless each server is as in this plan"`
	RequireApproval bool    `long:"require-runtime-approval" description:"Refuse to run without one of the two approvals"`

	Timeout     time.Duration `long:"timeout" value-name:"DURATION" description:"Time for one request, up to 60s (default: 3s)"`
	CAFile      string        `long:"ca-file" value-name:"FILE" description:"Also trust the certificate authorities in this PEM file"`
	Resolve     []string      `long:"resolve" value-name:"HOST:PORT:ADDRESS" description:"Use this address in place of DNS"`
	Proxy       string        `long:"proxy" value-name:"URL" description:"Tunnel through this HTTP proxy"`
	Concurrency int           `long:"concurrency" value-name:"N" description:"Servers at once (default: 256)"`
	PerHost     int           `long:"per-host" value-name:"N" description:"Servers, and requests, at once for one origin (default: 16)"`
	Verbose     bool          `long:"verbose-runtime" description:"Print one redacted line for each exchange on standard error"`

	// Files are read in place of standard input.
	Files []string
}

func (s *Settings) validate() error {
	s.Timeout = cmp.Or(s.Timeout, defaultTimeout)
	s.Concurrency, s.PerHost = cmp.Or(s.Concurrency, defaultConcurrency), cmp.Or(s.PerHost, defaultPerHost)
	switch {
	case s.Timeout < 0 || s.Timeout > maxTimeout:
		return errors.New("--timeout must be above 0 and at most 60s")
	case s.Concurrency < 0 || s.PerHost < 0:
		return errors.New("--concurrency and --per-host must be at least 1")
	case s.ApprovalDigest != nil && *s.ApprovalDigest == "":
		return errors.New("--runtime-approval-digest is empty; is its variable set?")
	case s.ApprovedPlan != nil && *s.ApprovedPlan == "":
		return errors.New("--approved-plan is empty; is its variable set?")
	case s.RequireApproval && s.ApprovalDigest == nil && s.ApprovedPlan == nil:
		return errors.New("--require-runtime-approval needs --runtime-approval-digest or --approved-plan")
	case !s.AllowNetwork && (s.AllowLocalNetwork || s.AllowSessionLifecycle || len(s.AllowCIDR) > 0):
		return errors.New("--allow-local-network, --allow-cidr and --allow-session-lifecycle need --allow-network too")
	}
	return nil
}

func (s *Settings) guard(grants grants) (g *netguard.Guard, err error) {
	g = &netguard.Guard{Timeout: s.Timeout, PerHost: s.PerHost, UserAgent: "mcplumb/" + cli.Version()}
	g.Policy.Loopback = s.AllowLocalNetwork
	if g.Policy.Ranges, err = parseRanges(s.AllowCIDR); err != nil {
		return nil, err
	}
	if g.Overrides, err = parseOverrides(s.Resolve); err != nil {
		return nil, err
	}
	if s.CAFile != "" {
		if g.Roots, err = readAuthorities(s.CAFile); err != nil {
			return nil, fmt.Errorf("--ca-file: %w", err)
		}
	}
	if s.Proxy != "" {
		if g.Proxy, err = parseProxy(s.Proxy, grants); err != nil {
			return nil, fmt.Errorf("--proxy: %w", err)
		}
	}
	return g, nil
}

func parseRanges(values []string) (ranges []netip.Prefix, err error) {
	for _, value := range values {
		prefix, err := netip.ParsePrefix(value)
		if ip, notAddress := netip.ParseAddr(value); notAddress == nil {
			prefix, err = ip.Prefix(ip.BitLen())
		}
		if err != nil {
			return nil, fmt.Errorf("--allow-cidr %s: not a range such as 10.0.0.0/8", value)
		}
		ranges = append(ranges, prefix)
	}
	return ranges, nil
}

func parseOverrides(values []string) (map[string][]netip.Addr, error) {
	overrides := map[string][]netip.Addr{}
	for _, value := range values {
		host, rest, _ := strings.Cut(value, ":")
		port, addresses, _ := strings.Cut(rest, ":")
		u, refusal := address.Parse("https://" + host + ":" + port)
		for text := range strings.SplitSeq(addresses, ",") {
			ip, err := netip.ParseAddr(strings.Trim(text, "[]"))
			if err != nil || refusal != "" || port == "" || u.Literal.IsValid() {
				return nil, fmt.Errorf("--resolve %s: not of the form mcp.example.com:443:10.0.0.5", value)
			}
			key := net.JoinHostPort(u.Name(), port)
			overrides[key] = append(overrides[key], ip)
		}
	}
	return overrides, nil
}

func readAuthorities(path string) (*x509.CertPool, error) {
	pem, err := os.ReadFile(path)
	if err == nil {
		pem, err = text.Decode(pem)
	}
	if err != nil {
		return nil, err
	}
	pool, err := x509.SystemCertPool()
	if err != nil {
		pool = x509.NewCertPool()
	}
	if !pool.AppendCertsFromPEM(bytes.ReplaceAll(pem, []byte("\r"), []byte("\n"))) {
		return nil, fmt.Errorf("%s holds no PEM certificate", path)
	}
	return pool, nil
}

// parseProxy takes a password only as a reference, like any other secret.
func parseProxy(value string, grants grants) (*netguard.Proxy, error) {
	scheme, rest, _ := strings.Cut(value, "://")
	at := strings.LastIndexByte(rest, '@')
	u, refusal := address.Parse(scheme + "://" + rest[at+1:])
	if refusal != "" {
		return nil, errors.New("not an http or https URL that may be contacted")
	}
	proxy := &netguard.Proxy{URL: u}
	if at < 0 {
		return proxy, nil
	}
	if parts := template.Parse(rest[:at]); len(parts) == 0 || parts[len(parts)-1].Name == "" {
		return nil, errors.New("a password on the command line is refused; write user:${NAME}@ in single quotes, and add --allow-env NAME")
	}
	f := filler{grants: grants, origin: u.Origin()}
	if proxy.Login = f.fill(rest[:at], nil); f.refusal != nil {
		return nil, fmt.Errorf("the variable %[1]s must be set, and allowed with --allow-env %[1]s", f.refusal.Variable)
	}
	return proxy, nil
}
