package act

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strings"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/template"
	"mcplumb/pkg/internal/wire/netguard"
)

func (s *Settings) guard(variables *variables) (g *netguard.Guard, err error) {
	g = &netguard.Guard{Timeout: s.Timeout, PerHost: s.PerHost, UserAgent: "mcplumb/" + cli.Version()}
	g.Policy.Loopback = s.AllowLocalNetwork
	if g.Policy.Ranges, err = parseRanges(s.AllowCIDR); err != nil {
		return nil, err
	}
	if g.Overrides, err = parseOverrides(s.Resolve); err != nil {
		return nil, err
	}
	if s.CAFile != "" {
		if g.Authorities, err = readAuthorities(s.CAFile); err != nil {
			return nil, fmt.Errorf("--ca-file: %w", err)
		}
	}
	if s.Proxy != "" {
		if g.Proxy, err = parseProxy(s.Proxy, variables); err != nil {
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

func readAuthorities(path string) (*netguard.Authorities, error) {
	pem, err := document.ReadText(path)
	if err != nil {
		return nil, err
	}
	if authorities := netguard.NewAuthorities(pem); authorities != nil {
		return authorities, nil
	}
	return nil, fmt.Errorf("%s holds no PEM certificate", path)
}

// parseProxy takes a password only as a reference, like any other secret.
func parseProxy(value string, variables *variables) (*netguard.Proxy, error) {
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
	f := filler{variables: variables, origin: u.Origin()}
	proxy.Login = f.fill(rest[:at], nil)
	if f.refusal != nil {
		return nil, fmt.Errorf("the variable %[1]s must be set, and allowed with --allow-env %[1]s", f.refusal.Variable)
	}
	return proxy, nil
}
