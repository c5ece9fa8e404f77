package secret

import (
	"net/url"
	"strings"
)

type urlPolicy struct {
	// public leaves the path and query alone.
	public bool
	// endpoint is a server's own URL. In an argument, a user name and a
	// fragment are ordinary, and a commit hash pins what is run.
	endpoint bool
}

func urlSpans(s string, policy urlPolicy) []span {
	start, scheme := 0, ""
	if i := strings.Index(s, "://"); i >= 0 && !strings.ContainsAny(s[:i], "/?#@") {
		start, scheme = i+len("://"), strings.ToLower(s[:i])
	}
	spans, host := userinfoSpans(s, start, policy.endpoint || strings.HasSuffix(scheme, "http") || strings.HasSuffix(scheme, "https"), policy)
	path := indexFrom(s, host, "/?#")
	fragment := indexFrom(s, path, "#")
	query := indexFrom(s[:fragment], path, "?")
	// Without a host, the path is a file's, and a socket's fragment is the HTTP path.
	local := start > 0 && path == start
	if fragment < len(s) && policy.endpoint && !local {
		spans = append(spans, span{fragment + 1, len(s), true})
	} else if fragment < len(s) {
		spans = append(spans, shift(wordSpans(s[fragment:], "sha"), fragment)...)
	}
	if policy.public {
		return spans
	}
	if !local {
		spans = append(spans, pathSpans(s[:query], path, policy)...)
	}
	return append(spans, querySpans(s[:fragment], query+1)...)
}

// userinfoSpans also returns where the host starts.
func userinfoSpans(s string, start int, userIsSecret bool, policy urlPolicy) ([]span, int) {
	end := indexFrom(s, start, "/?#")
	at := strings.LastIndexByte(s[:end], '@')
	// A password may hold a bare / or ?, which leaves something that is no port.
	if _, port, ok := strings.Cut(s[max(at, start):end], ":"); ok && s[start] != '[' && strings.Trim(port, digits+reference) != "" {
		at = strings.LastIndexByte(s, '@')
	}
	if at < start {
		return nil, start
	}
	colon := strings.IndexByte(s[start:at], ':')
	switch {
	case policy.endpoint, colon < 0 && userIsSecret, colon >= 0 && looksLikeKey(s[start:start+colon]):
		return []span{{start: start, end: at}}, at + 1
	case colon >= 0 && !isShellVariable(s[start+colon+1:at]):
		return []span{{start: start + colon + 1, end: at}}, at + 1
	}
	return nil, at + 1
}

func pathSpans(s string, start int, policy urlPolicy) []span {
	var spans []span
	for previous := ""; start < len(s); {
		end := indexFrom(s, start+1, "/")
		segment := unescape(s[start+1 : end])
		name, _, isPair := strings.Cut(segment, "=")
		switch {
		case !policy.endpoint && isCommit(segment):
		case looksLikeKey(segment), isPair && sensitiveName(name), namesKey(previous) && len(segment) >= 8:
			spans = append(spans, span{start: start + 1, end: end})
		case hasUUID(segment), longestRun(segment) >= 16 && strings.ContainsAny(segment, digits):
			spans = append(spans, span{start + 1, end, true})
		}
		start, previous = end, segment
	}
	return spans
}

// namesKey reports whether a path segment announces that a key follows.
func namesKey(segment string) bool {
	return oneOf(strings.ToLower(segment), "key token secret apikey api-key api_key")
}

func isCommit(segment string) bool {
	hash, _, _ := strings.Cut(segment[strings.LastIndexByte(segment, '@')+1:], ".")
	return len(hash) == 40 && strings.Trim(hash, hexDigits) == ""
}

func querySpans(s string, start int) []span {
	var spans []span
	for start < len(s) {
		end := indexFrom(s, start, "&")
		name, value, isPair := strings.Cut(s[start:end], "=")
		if !isPair || looksLikeKey(name) {
			name, value = "", s[start:end]
		}
		credential := sensitiveName(unescape(name)) && !harmless(value) || looksLikeKey(unescape(value)) && !identifierName(name)
		spans = append(spans, span{end - len(value), end, !credential})
		start = end + 1
	}
	return spans
}

func unescape(s string) string {
	if plain, err := url.PathUnescape(s); err == nil {
		return plain
	}
	return s
}

// indexFrom finds the first of chars at or behind start, or else the end of s.
func indexFrom(s string, start int, chars string) int {
	if i := strings.IndexAny(s[start:], chars); i >= 0 {
		return start + i
	}
	return len(s)
}
