// Package address decides, without any network, which URLs and IP addresses
// may be contacted.
package address

import (
	"net/netip"
	"slices"

	"mcplumb/pkg/record"
)

// forbidden can never be allowed: link-local ranges, the metadata services
// that lie outside them, addresses that name no single host, and IPv6 forms
// that wrap an IPv4 address and so could smuggle any of these.
var forbidden = prefixes(
	"0.0.0.0/8", "169.254.0.0/16", "224.0.0.0/4", "240.0.0.0/4",
	"100.100.100.200/32", "168.63.129.16/32", "192.0.0.192/32",
	"::/96", "::ffff:0:0/96", "64:ff9b::/96", "64:ff9b:1::/48", "2001::/32", "2002::/16", "fe80::/10", "ff00::/8",
	"fd00:ec2::/32", "fd20:ce::254/128", "fd00:c1::a9fe:a9fe/128",
)

// private needs --allow-cidr.
var private = prefixes(
	"10.0.0.0/8", "100.64.0.0/10", "172.16.0.0/12", "192.0.0.0/24", "192.0.2.0/24", "192.88.99.0/24",
	"192.168.0.0/16", "198.18.0.0/15", "198.51.100.0/24", "203.0.113.0/24",
	"100::/64", "100:0:0:1::/64", "2001::/23", "2001:db8::/32", "3fff::/20", "5f00::/16", "fc00::/7", "fec0::/10",
)

func prefixes(texts ...string) []netip.Prefix {
	parsed := make([]netip.Prefix, len(texts))
	for i, text := range texts {
		parsed[i] = netip.MustParsePrefix(text)
	}
	return parsed
}

func within(ranges []netip.Prefix, ip netip.Addr) bool {
	return slices.ContainsFunc(ranges, func(p netip.Prefix) bool { return p.Contains(ip) })
}

// Classify tells where an address leads.
func Classify(ip netip.Addr) record.AddressClass {
	switch {
	case !ip.IsValid() || ip.Zone() != "":
		return record.AddressForbidden
	case ip.IsLoopback():
		return record.AddressLoopback
	case within(forbidden, ip):
		return record.AddressForbidden
	case within(private, ip):
		return record.AddressPrivate
	}
	return record.AddressPublic
}

// Policy is the consent that the operator gave beyond public HTTPS hosts.
type Policy struct {
	Loopback bool
	Ranges   []netip.Prefix
}

// RefusesAddress tells why ip may not be dialled at all, or "" when it may.
func (p Policy) RefusesAddress(ip netip.Addr) record.RefusalReason {
	switch class := Classify(ip); {
	case class == record.AddressForbidden:
		return record.RefusedForbidden
	case class == record.AddressLoopback && !p.Loopback:
		return record.RefusedLoopback
	case class == record.AddressPrivate && !within(p.Ranges, ip):
		return record.RefusedPrivate
	}
	return ""
}

// Refuses tells why ip may not be dialled for u, or "" when it may.
func (p Policy) Refuses(u URL, ip netip.Addr) record.RefusalReason {
	class, reason := Classify(ip), p.RefusesAddress(ip)
	switch {
	case reason != "" && reason != record.RefusedPrivate:
		return reason
	case within(p.Ranges, ip), class == record.AddressLoopback && u.Loopback:
		return ""
	case u.Literal.IsValid():
		return record.RefusedURLLiteral
	case u.Loopback:
		return record.RefusedForbidden // a name for this machine that leads elsewhere
	case u.Scheme == "http":
		return record.RefusedURLPlainHTTP
	}
	return reason
}
