package act

import (
	"fmt"
	"testing"
)

func TestParseRanges(t *testing.T) {
	ranges, err := parseRanges([]string{"10.0.0.0/8", "192.168.1.5", "fd00::1"})
	if got := fmt.Sprint(ranges); err != nil || got != "[10.0.0.0/8 192.168.1.5/32 fd00::1/128]" {
		t.Errorf("got %s, %v", got, err)
	}
	if _, err := parseRanges([]string{"10.0.0.0/33"}); err == nil {
		t.Error("an impossible range was accepted")
	}
}

func TestParseOverrides(t *testing.T) {
	overrides, err := parseOverrides([]string{"MCP.example.test:443:127.0.0.1,[::1]"})
	if got := fmt.Sprint(overrides); err != nil || got != "map[mcp.example.test:443:[127.0.0.1 ::1]]" {
		t.Errorf("got %s, %v", got, err)
	}
	for _, bad := range []string{"mcp.example.test::127.0.0.1", "mcp.example.test:443", "127.0.0.2:443:127.0.0.1", "a.test:443:b.test"} {
		if _, err := parseOverrides([]string{bad}); err == nil {
			t.Errorf("%s was accepted", bad)
		}
	}
}
