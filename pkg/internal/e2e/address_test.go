package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"net/netip"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/internal/testkit"
	"mcplumb/pkg/internal/wire/mcp"
	"mcplumb/pkg/internal/wire/netguard"
	"mcplumb/pkg/record"
)

// addressCase runs against a resolver and a dialer that only record, so no packet leaves.
type addressCase struct {
	name, url, allow string
	answers, dialled []string
	// serves makes the last address lead to a healthy server on loopback.
	serves bool
	want   []string
	says   string
}

func addressCases() []addressCase {
	const url = "https://mcp.example.test/mcp"
	forbidden, needsRange, failed := fails("mcp.network.address_forbidden"), fails(remote+"network_not_approved"), fails(remote+"transport.failed")
	cases := []addressCase{
		{name: "each address in turn", url: url, answers: []string{"93.184.216.34", "2606:2800::1"}, dialled: []string{"93.184.216.34:443", "[2606:2800::1]:443"}, want: failed, says: "refused"},
		{name: "no answer", url: url, want: failed, says: "DNS"},
		{name: "one private answer", url: url, answers: []string{"93.184.216.34", "10.0.0.1"}, want: needsRange, says: "--allow-cidr"},
		{name: "a range", url: url, allow: "10.0.0.0/24", answers: []string{"10.0.0.1"}, dialled: []string{"10.0.0.1:443"}, want: failed},
		{name: "outside the range", url: url, allow: "10.0.0.0/24", answers: []string{"10.0.1.1"}, want: needsRange},
		{name: "a literal", url: "https://10.0.0.1/mcp", want: fails(remote + "url.invalid"), says: "--allow-cidr"},
		{name: "a public literal", url: "https://93.184.216.34/mcp", want: fails(remote + "url.invalid"), says: "IP literal"},
		{name: "plain http outside the range", url: "http://mcp.example.test/mcp", allow: "10.0.0.0/8", answers: []string{"93.184.216.34"}, want: fails(remote + "url.invalid"), says: "plain http"},
		{name: "a literal in a range", url: "http://10.0.0.1:8000/mcp", allow: "10.0.0.0/8", dialled: []string{"10.0.0.1:8000"}, serves: true},
		{name: "the next address serves", url: "http://mcp.example.test/mcp", allow: "10.0.0.0/8", answers: []string{"10.0.0.1", "10.0.0.2"}, dialled: []string{"10.0.0.1:80", "10.0.0.2:80"}, serves: true},
	}
	for _, ip := range []string{"169.254.169.254", "0.0.0.1", "224.0.0.1", "255.255.255.255", "100.100.100.200"} {
		cases = append(cases, addressCase{name: ip, url: url, allow: "0.0.0.0/0", answers: []string{ip}, want: forbidden})
	}
	for _, ip := range []string{"fe80::1", "fd00:ec2::254", "::ffff:169.254.169.254", "64:ff9b::a9fe:a9fe", "2002:a9fe:a9fe::", "::", "ff02::1"} {
		cases = append(cases, addressCase{name: ip, url: url, allow: "::/0", answers: []string{ip}, want: forbidden})
	}
	for _, ip := range []string{"100.64.0.1", "172.31.0.1", "192.0.0.1", "192.0.2.1", "192.88.99.1", "192.168.0.1", "198.19.0.1", "198.51.100.1", "203.0.113.1",
		"100::1", "100:0:0:1::1", "2001:1::1", "2001:db8::1", "3fff::1", "5f00::1", "fc00::1"} {
		cases = append(cases, addressCase{name: ip, url: url, answers: []string{ip}, want: needsRange})
	}
	return cases
}

// disguised is a connection to the test's own server that claims another peer.
type disguised struct {
	net.Conn
	peer netip.AddrPort
}

func (d disguised) RemoteAddr() net.Addr { return net.TCPAddrFromAddrPort(d.peer) }

func TestAddressPolicy(t *testing.T) {
	f, _ := startFake(t, nil)
	healthy, _ := address.Parse(f.url)
	for _, c := range addressCases() {
		var dialled []string
		lookups := 0
		guard := &netguard.Guard{
			Timeout: 3 * time.Second,
			Lookup: func(context.Context, string) (answers []netip.Addr, err error) {
				for lookups++; len(answers) < len(c.answers); {
					answers = append(answers, netip.MustParseAddr(c.answers[len(answers)]))
				}
				return answers, nil
			},
			Dial: func(_ context.Context, to netip.AddrPort) (net.Conn, error) {
				if dialled = append(dialled, to.String()); !c.serves || to.String() != c.dialled[len(c.dialled)-1] {
					return nil, syscall.ECONNREFUSED
				}
				conn, err := net.Dial("tcp", healthy.Host)
				return disguised{conn, to}, err
			},
		}
		if c.allow != "" {
			guard.Policy.Ranges = []netip.Prefix{netip.MustParsePrefix(c.allow)}
		}
		expect(t, judgeThrough(t, guard, c.url), c.want, c.says, "")
		if c.serves { // a server gets several connections
			dialled = slices.Compact(slices.Sorted(slices.Values(dialled)))
		}
		if !slices.Equal(dialled, c.dialled) || lookups > 1 {
			t.Errorf("%s: %d lookups, and dialled %q; want %q", c.name, lookups, dialled, c.dialled)
		}
	}
}

func TestPeerIsConfirmed(t *testing.T) {
	f, _ := startFake(t, nil)
	elsewhere, _ := address.Parse(f.url)
	guard := &netguard.Guard{
		Timeout: 3 * time.Second, Policy: address.Policy{Ranges: []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}},
		Lookup: func(context.Context, string) ([]netip.Addr, error) { return nil, errors.ErrUnsupported },
		Dial:   func(context.Context, netip.AddrPort) (net.Conn, error) { return net.Dial("tcp", elsewhere.Host) },
	}
	server := judgeThrough(t, guard, "http://10.0.0.1/mcp")
	expect(t, server, fails(remote+"transport.failed"), "peer", "")
	sent("*", 0)(t, f, server)
}

// judgeThrough shakes hands through a guard, and judges the facts.
func judgeThrough(t *testing.T, guard *netguard.Guard, url string) gjson.Result {
	u, _ := address.Parse(url)
	server := &record.Server{Plan: record.Plan{Transport: record.TransportHTTP, URL: url}, Probe: new(record.Probe)}
	if client, refusal := guard.Open(t.Context(), netguard.Site{URL: u, Ceiling: 8}); refusal != "" {
		server.Probe.Refusal = &record.Refusal{Reason: refusal}
	} else {
		server.Probe.Legacy = mcp.NewConversation(&mcp.HTTP{Client: client}, false).Handshake(t.Context(), 0)
		client.Close(&server.Probe.Visit)
	}
	server.Score = &record.Score{Findings: testkit.Findings(t, testkit.Unframed(server))}
	encoded, err := json.Marshal(server)
	if err != nil {
		t.Fatal(err)
	}
	return gjson.ParseBytes(encoded)
}
