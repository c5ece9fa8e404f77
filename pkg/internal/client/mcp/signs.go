package mcp

import (
	"net/http"
	"slices"
	"strings"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/internal/client/netguard"
	"mcplumb/pkg/record"
)

// headerSign reads the cause of a refusal from its status and headers.
func headerSign(asked address.URL, response *netguard.Response) record.Sign {
	switch status := response.Status; {
	case status/100 == 3:
		return redirectSign(asked, response.Header.Get("Location"))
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

func redirectSign(asked address.URL, location string) record.Sign {
	target, err := asked.Parse(location)
	switch {
	case err != nil || location == "":
		return record.SignRedirectPath
	case asked.Scheme == "https" && target.Scheme == "http":
		return record.SignRedirectDowngrade
	case target.Path != asked.Path && strings.TrimSuffix(target.Path, "/") == strings.TrimSuffix(asked.Path, "/"):
		return record.SignRedirectSlash
	case asked.Scheme == "http" && target.Scheme == "https":
		return record.SignRedirectUpgrade
	case (address.URL{URL: target}).Origin() != asked.Origin():
		return record.SignRedirectOrigin
	}
	return record.SignRedirectPath
}

// bodySign looks for known phrases in a refusal. The text itself is never kept.
func bodySign(response *netguard.Response, body []byte) record.Sign {
	if response.Status == http.StatusUnauthorized || response.Header.Get("WWW-Authenticate") != "" {
		return ""
	}
	text := strings.ToLower(string(body))
	says := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
	}
	forbidden, page := response.Status == http.StatusForbidden, response.Media == record.MediaHTML
	switch {
	case (forbidden || response.Status == http.StatusBadRequest) &&
		says("host header", "invalid host", "host not allowed", "host is not allowed", "allowedhosts", "allowed_hosts", "blocked host", "dns rebinding"),
		forbidden && !page && strings.Contains(strings.ReplaceAll(text, "localhost", ""), "host"):
		return record.SignHostRejected
	case (forbidden || response.Status == http.StatusServiceUnavailable) && page &&
		says("challenge", "captcha", "just a moment", "attention required", "checking your browser", "cloudflare", "are human", "robot", "enable javascript", "incapsula"):
		return record.SignBotChallenge
	}
	return ""
}
