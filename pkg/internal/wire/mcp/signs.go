package mcp

import (
	"bytes"
	"net/http"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/internal/wire/netguard"
	"mcplumb/pkg/record"
)

// headerSign reads the cause of a refusal from its status and headers.
func headerSign(response *netguard.Response) record.Sign {
	switch status := response.Status; {
	case status == http.StatusMisdirectedRequest:
		return record.SignHostRejected
	case status == http.StatusForbidden && response.Header.Get("WWW-Authenticate") != "":
		return record.SignAuthChallenge
	case response.Header.Get("Cf-Mitigated") == "challenge", response.Header.Get("X-Amzn-Waf-Action") != "",
		response.Header.Get("X-Vercel-Mitigated") != "":
		return record.SignBotChallenge
	}
	return ""
}

// bodySign looks for known phrases in a refusal. The text itself is never kept.
func bodySign(response *netguard.Response, body []byte) record.Sign {
	if response.Status == http.StatusUnauthorized || response.Header.Get("WWW-Authenticate") != "" {
		return ""
	}
	text := bytes.ToLower(body)
	switch status := response.Status; {
	case (status == http.StatusForbidden || status == http.StatusBadRequest) && mentionsHost(text):
		return record.SignHostRejected
	case (status == http.StatusForbidden || status == http.StatusServiceUnavailable) && response.Media == record.MediaHTML && aboutBots().Match(text):
		return record.SignBotChallenge
	}
	return ""
}

// mentionsHost looks for the word first: nearly every server refuses server/discover with 400, and the pattern is slow.
func mentionsHost(text []byte) bool {
	return (bytes.Contains(text, []byte("host")) || bytes.Contains(text, []byte("rebinding"))) && aboutHost().Match(text)
}

const hostWord = `\b(http_)?host(name)?s?\b`

// aboutHost needs more than the word, which also occurs in "hosted plan" and "ask your host".
var aboutHost = text.Pattern(hostWord + `["']? header|allowed[_ -]?hosts|dns rebinding` +
	`|\b(invalid|blocked|untrusted|unknown|unrecogni[sz]ed|unexpected|forbidden|disallowed|bad) ` + hostWord +
	`|` + hostWord + `( \S+)?( is)? (not (allowed|permitted|trusted|in )|mismatch|validation|rejected|denied)`)

var aboutBots = text.Pattern(`challenge|captcha|just a moment|attention required|checking your browser|cloudflare\b[^.]|are human|\brobot\b|enable javascript|incapsula`)
