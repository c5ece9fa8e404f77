package secret

import (
	"net/netip"
	"path"
	"slices"
	"strings"
)

const (
	spaces = " \t\r\n"
	quotes = "\"'`"
)

// textSpans searches free text, such as an argument, a shell script, a
// connection string or JSON. The name is that of the flag or variable that holds it.
func textSpans(s, name string, publicURLs bool) []span {
	var spans []span
	outside := []byte(s)
	for from := 0; ; {
		i := strings.Index(s[from:], "://")
		if i < 0 {
			break
		}
		start := from + len(strings.TrimRightFunc(s[from:from+i], isAlphanumeric))
		from = urlEnd(s, from+i+len("://"))
		spans = append(spans, shift(urlSpans(s[start:from], urlPolicy{public: publicURLs}), start)...)
		// What follows a semicolon may be the properties of a JDBC URL.
		for j := start; j < from && s[j] != ';'; j++ {
			outside[j] = '/'
		}
	}
	if begin := strings.Index(s, "-----BEGIN"); begin >= 0 && strings.Contains(s[begin:], "PRIVATE KEY") {
		spans = append(spans, span{start: begin, end: len(s)})
	}
	return slices.Concat(spans, loginSpans(string(outside), name), wordSpans(string(outside), name))
}

// loginSpans finds the password of a connection string that is no URL, such as
// user:password@tcp(db)/app or user/password@db:1521.
func loginSpans(s, name string) (spans []span) {
	start := 0
	for field := range strings.SplitSeq(s, " ") {
		if at := strings.LastIndexByte(field, '@'); at > 0 {
			login, place := field[:at], field[at+1:]
			oracle := strings.Contains(login, "jdbc:") || strings.HasPrefix(place, "//") && !strings.Contains(login, ":")
			if oracle && strings.Contains(login, "/") {
				spans = append(spans, span{start: start + strings.IndexByte(login, '/') + 1, end: start + at})
			} else if slash := slashOfLogin(login, place, name); slash >= 0 {
				spans = append(spans, span{start: start + slash + 1, end: start + at})
			} else if colon := strings.IndexByte(login, ':'); colon >= 0 && !oracle && !startsPath(login[colon+1:]) && namesServer(login[:colon], place) {
				spans = append(spans, span{start: start + colon + 1, end: start + at})
			}
		}
		start += len(field) + 1
	}
	return spans
}

// slashOfLogin finds the slash of user/password@place, and gives -1 for the likes of owner/repo@main.
func slashOfLogin(login, place, name string) int {
	before, password, found := strings.Cut(login, "/")
	equals := strings.LastIndexByte(before, '=')
	user := strings.TrimLeft(before[equals+1:], quotes)
	if !found || user == "" || strings.Trim(password, "/") == "" || strings.ContainsFunc(user, func(r rune) bool { return isSeparator(r) && !strings.ContainsRune("_#$", r) }) {
		return -1
	}
	host, _, _ := strings.Cut(place, "/")
	_, notAddress := netip.ParseAddr(host)
	isAlias := !strings.HasPrefix(place, "sha256:") && (connectionName(name) || connectionName(before[:equals+1]))
	if namesServer("app", place) || notAddress == nil || isAlias {
		return len(before)
	}
	return -1
}

// startsPath tells what follows a drive letter, as in C:\node_modules\@scope\a.js, from a password.
func startsPath(text string) bool {
	return strings.HasPrefix(text, `\`) || strings.HasPrefix(text, "/") && strings.HasSuffix(text, "/")
}

// namesServer tells what follows the @ of a login from a package's version or a mail address.
func namesServer(user, place string) bool {
	host, port, hasPort := strings.Cut(place, ":")
	if strings.Contains(place, "(") || strings.HasPrefix(place, "/") || hasPort && host != "sha256" && strings.IndexAny(port, digits) == 0 {
		return true
	}
	const labels = "npm jsr github gitlab mailto sip xmpp acct user group serviceaccount from to cc email account"
	host, _, _ = strings.Cut(host, "/")
	domain := strings.TrimPrefix(path.Ext(host), ".")
	isDomain := len(domain) > 1 && strings.Trim(domain, lowerCase) == ""
	return (isDomain || host == "localhost") && strings.TrimFunc(user, isNameCharacter) == "" && !oneOf(strings.ToLower(user), labels)
}

// urlEnd stops before the next URL of a list, unless that one is part of a query.
func urlEnd(s string, from int) int {
	const stops = spaces + quotes + "|"
	if i := strings.Index(s[from:], "://"); i >= 0 && !strings.Contains(s[from:from+i], "?") {
		s = strings.TrimRightFunc(s[:from+i], isAlphanumeric)
	}
	return indexFrom(s, from, stops)
}

// wordSpans finds words that look like keys, and values that follow the name of a secret.
func wordSpans(s, name string) []span {
	var spans []span
	for start := 0; start < len(s); {
		end := len(s) - len(strings.TrimLeftFunc(s[start:], isWordCharacter))
		if end == start {
			start++
			continue
		}
		word := s[start:end]
		if from, to := valueAfter(s, start, end); to > 0 {
			spans, end = append(spans, valueSpan(s, from, to)...), to
		} else if login := loginAfter(s, start, end); login != nil {
			spans, end = append(spans, login...), login[0].end
		} else if isKeyWord(word, s[:start], name) {
			spans = append(spans, span{start: start, end: len(s) - len(strings.TrimLeft(s[end:], "="))})
		}
		start, name = end, word
	}
	return spans
}

func isKeyWord(word, before, name string) bool {
	if hasKeyPrefix(word) {
		return true
	}
	pinned := strings.HasSuffix(before, "@") || strings.HasSuffix(before, "#") || identifierName(name)
	inPath := isPath(word) || strings.HasSuffix(before, `\`)
	return !pinned && !inPath && looksLikeKey(word)
}

// valueAfter finds the value that the word s[start:end] introduces, if the word names a secret.
func valueAfter(s string, start, end int) (from, to int) {
	word := s[start:end]
	rest := strings.TrimLeft(s[end:], quotes+`\`)
	quotedName := len(rest) < len(s)-end
	if after := strings.TrimLeft(rest, " "); strings.HasPrefix(after, "=") || quotedName && strings.HasPrefix(after, ":") {
		rest = after
	}
	if rest == "" || strings.Contains(word, "/") {
		return 0, 0
	}
	headerLike := strings.HasPrefix(rest, ": ") || strings.HasPrefix(strings.ToLower(word), "x-") || strings.EqualFold(word, "authorization")
	introduces := rest[0] == '=' || rest[0] == ':' && (quotedName || headerLike) ||
		rest[0] == ' ' && (word[0] == '-' || word == "Bearer") && !strings.HasPrefix(rest, " -")
	if !introduces || !sensitiveName(word) {
		return 0, 0
	}
	from = len(s) - len(strings.TrimLeft(rest[1:], ` \`))
	switch {
	case from == len(s):
		return 0, 0
	case start == 0 && rest[0] != ' ' && (word[0] == '-' || rest[0] == ':' || !strings.ContainsAny(s, spaces)):
		return from, len(s) // the whole argument is one pair
	case strings.IndexByte(quotes, s[from]) >= 0:
		return from + 1, indexFrom(s, from+1, s[from:from+1])
	case quotedName && strings.IndexByte("{[", s[from]) >= 0:
		return 0, 0
	}
	from += schemeLength(s[from:])
	return from, unquotedEnd(s, from)
}

// unquotedEnd finds where a value in a script ends. A single & or | may be part of a password.
func unquotedEnd(s string, from int) int {
	value := s[from:indexFrom(s, from, spaces+quotes+";")]
	return from + len(strings.TrimSuffix(strings.TrimSuffix(value, "&&"), "||"))
}

// loginAfter finds the password in --user NAME:PASSWORD or -uNAME:PASSWORD, where s[start:end] is the option.
func loginAfter(s string, start, end int) []span {
	word, from := s[start:end], end+1
	switch {
	case end == len(s):
		return nil
	case strings.HasPrefix(word, "-u") && len(word) > 2 && s[end] == ':':
		from = start + len("-u")
	case s[end] != '=' && (s[end] != ' ' || word[0] != '-'), !loginName(word):
		return nil
	case strings.Contains(s[max(0, start-200):start], "docker "), strings.Contains(s[max(0, start-200):start], "podman "):
		return nil // a user and a group
	}
	if from < len(s) && strings.IndexByte(quotes, s[from]) >= 0 {
		return passwordSpan(s, from+1, indexFrom(s, from+1, s[from:from+1]))
	}
	if start == 0 && s[end] != ' ' && word[0] == '-' { // the whole argument is one pair
		return passwordSpan(s, from, len(s))
	}
	return passwordSpan(s, from, unquotedEnd(s, from))
}

// passwordSpan covers the password of s[start:end], if that is a login and not a URL, a path or a user and a group.
func passwordSpan(s string, start, end int) []span {
	user, password, ok := strings.Cut(s[start:end], ":")
	numeric := strings.Trim(password, digits) == "" && (len(password) < 6 || strings.Trim(user, digits) == "")
	if !ok || password == user || numeric || strings.HasPrefix(password, "/") || strings.HasPrefix(password, `\`) || strings.ContainsAny(user, "{(") || user == "arn" {
		return nil
	}
	return valueSpan(s, end-len(password), end)
}

// valueSpan covers the value of something with a sensitive name, apart from a scheme such as Bearer.
func valueSpan(s string, start, end int) []span {
	start = end - len(strings.TrimLeft(s[start:end], " "))
	start += schemeLength(s[start:end])
	if harmless(s[start:end]) {
		return nil
	}
	return []span{{start: start, end: end}}
}

func schemeLength(value string) int {
	const longest = len("Sentry-Bearer ")
	scheme, _, ok := strings.Cut(value[:min(len(value), longest)], " ")
	if !ok || !oneOf(strings.ToLower(scheme), "bearer basic token apikey api-key key digest dpop negotiate bot sentry-bearer") {
		return 0
	}
	return len(value) - len(strings.TrimLeft(value[len(scheme):], " "))
}

// harmless reports whether a value is no secret even under a name like AUTH.
func harmless(value string) bool {
	value = strings.TrimRight(value, " ,}")
	return value == "" || isShellVariable(value) || namesFile(value) ||
		len(value) <= 8 && oneOf(strings.ToLower(value), "0 1 true false yes no on off none null auto oauth oauth2 basic bearer token required optional enabled disabled")
}

// namesFile is stricter than isPath, because a password may hold a slash too.
func namesFile(value string) bool {
	anchored := strings.ContainsAny(value[:1], "/.~") && strings.Contains(value[1:], "/") || strings.Contains(value, `:\`)
	return !strings.ContainsAny(value, "?@=") &&
		(anchored && isPath(value) || oneOf(path.Ext(value), ".json .pem .key .p12 .yaml .yml .toml") && !looksLikeKey(path.Base(value)))
}

// isShellVariable spots a reference in a syntax that the client leaves to someone else.
func isShellVariable(value string) bool {
	if strings.HasPrefix(value, "$(") {
		return true
	}
	if name, ok := strings.CutPrefix(strings.TrimPrefix(value, "$"), "{"); ok && (value[0] == '$' || strings.HasPrefix(name, "env:")) {
		name = strings.Trim(name, "{ }")
		if prefix, rest, _ := strings.Cut(name, ":"); oneOf(prefix, "env input") {
			name = rest
		}
		return strings.TrimLeftFunc(name, isNameCharacter) == ""
	}
	name := strings.Trim(value, "$%")
	return name != "" && (value[0] == '$' || value[0] == '%') && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_"+digits) == "" && !looksLikeKey(name)
}

// isPath tells a file's path from base64 that happens to start with a slash.
func isPath(word string) bool {
	if start, _, nested := strings.Cut(word, "/"); nested && oneOf(start, ". .. ~") || len(word) > 2 && word[1:3] == `:\` {
		return true
	}
	first, _, nested := strings.Cut(strings.TrimPrefix(word, "/"), "/")
	absolute := strings.HasPrefix(word, "/")
	if absolute && first != "" {
		first = strings.ToLower(first[:1]) + first[1:]
	}
	return (absolute || nested && len(first) > 2) && !strings.Contains(word, "+") &&
		len(first) < 20 && strings.Trim(first, lowerCase+digits+"._-") == ""
}
