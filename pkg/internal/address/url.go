package address

import (
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"mcplumb/pkg/internal/template"
	"mcplumb/pkg/record"
)

// URL is an absolute http or https URL without credentials or a fragment.
type URL struct {
	*url.URL
	// Literal is valid when the host is an IP address.
	Literal netip.Addr
	// Loopback says that the host itself names this machine.
	Loopback bool
}

// Parse applies the part of the URL policy that no consent can lift.
func Parse(raw string) (URL, record.RefusalReason) {
	parsed, err := url.Parse(raw)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "" {
		return URL{}, record.RefusedURLSyntax
	}
	u := URL{URL: parsed}
	host := u.Name()
	port, err := strconv.ParseUint(u.PortNumber(), 10, 16)
	u.Literal, _ = netip.ParseAddr(host)
	u.Loopback = host == "localhost" || strings.HasSuffix(host, ".localhost") || Classify(u.Literal) == record.AddressLoopback
	switch {
	case parsed.User != nil:
		return u, record.RefusedURLUserinfo
	case strings.Contains(raw, "#"):
		return u, record.RefusedURLFragment
	case err != nil || port == 0 || strings.Contains(raw, " ") || strings.ContainsAny(host, "<>*$\"'!&(),;="):
		return u, record.RefusedURLSyntax
	case u.Literal.IsValid() && Classify(u.Literal) == record.AddressForbidden, !u.Literal.IsValid() && endsInNumber(host):
		return u, record.RefusedURLLiteral
	}
	return u, ""
}

// endsInNumber spots the other spellings of an IPv4 address, such as
// 2130706433 and 0x7f.1, which resolvers disagree about.
func endsInNumber(host string) bool {
	last := host[strings.LastIndexByte(host, '.')+1:]
	if digits, hex := strings.CutPrefix(last, "0x"); hex {
		return strings.Trim(digits, "0123456789abcdef") == ""
	}
	return strings.Trim(last, "0123456789") == ""
}

// ParsePlanned is Parse for a plan's URL, whose path and query may still hold references.
func ParsePlanned(planned string) (URL, record.RefusalReason) {
	const marker = "\x00"
	marked := template.Expand(planned, func(template.Part) string { return marker })
	origin := marked
	if scheme, rest, ok := strings.Cut(marked, "://"); ok {
		if end := strings.IndexAny(rest, "/?#"); end >= 0 {
			origin = scheme + "://" + rest[:end]
		}
	}
	if strings.Contains(origin[strings.LastIndexByte(origin, '@')+1:], marker) {
		return URL{}, record.RefusedURLVariable
	}
	return Parse(strings.ReplaceAll(marked, marker, "x"))
}

// Name is the host in lower case, without a port or a final dot.
func (u URL) Name() string { return strings.TrimSuffix(strings.ToLower(u.Hostname()), ".") }

// PortNumber is the port, written out or implied by the scheme.
func (u URL) PortNumber() string {
	switch {
	case u.Port() != "":
		return u.Port()
	case u.Scheme == "https":
		return "443"
	}
	return "80"
}

// Origin is the scheme, host and port in one spelling, for comparing.
func (u URL) Origin() string { return u.Scheme + "://" + net.JoinHostPort(u.Name(), u.PortNumber()) }

// Class is the network class that a URL which Parse accepted shows without DNS.
func (u URL) Class() record.NetworkClass {
	secure, plain := record.NetworkPublicHTTPS, record.NetworkPublicHTTP
	switch {
	case u.Loopback:
		secure, plain = record.NetworkLoopbackHTTPS, record.NetworkLoopbackHTTP
	case u.Literal.IsValid() && Classify(u.Literal) != record.AddressPublic:
		secure, plain = record.NetworkPrivateHTTPS, record.NetworkPrivateHTTP
	}
	if u.Scheme == "https" {
		return secure
	}
	return plain
}
