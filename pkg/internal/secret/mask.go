// Package secret finds the credentials in a plan's values, and masks them.
//
// Values are templates. A reference is never a secret, but its default can be.
package secret

import (
	"slices"
	"strings"

	"mcplumb/pkg/internal/template"
)

// Masked is a value with its secrets taken out.
type Masked struct {
	Text string
	// Credential says that something masked looks like a real credential,
	// unlike a placeholder or a query value that is masked only in case.
	Credential bool
	// Placeholder says that something masked only shows where a credential goes.
	Placeholder bool
}

// span is a stretch of text to mask.
type span struct {
	start, end int
	// precaution marks text that shows no sign of being secret.
	precaution bool
}

// reference stands for a reference without a default while text is searched.
const reference = "\x00"

// URL masks a server's URL: its credentials and fragment always, and its query
// values and key-like path segments unless they are public.
func URL(value string, public bool) Masked {
	return mask(value, func(s string) []span {
		spans := urlSpans(s, urlPolicy{public: public, endpoint: true})
		if !strings.Contains(s, "://") && !strings.HasPrefix(s, reference) {
			spans = append(spans, textSpans(s, "", public)...)
		}
		return spans
	})
}

// Named masks the value of a header or an environment variable.
func Named(name, value string, publicURLs bool) Masked {
	masked := mask(value, func(s string) []span {
		spans := textSpans(s, name, publicURLs)
		if sensitiveName(name) {
			spans = append(spans, valueSpan(s, 0, len(s))...)
		} else if loginName(name) {
			spans = append(spans, passwordSpan(s, 0, len(s))...)
		}
		return spans
	})
	if value == name && masked.Credential { // its own name only shows what belongs there
		masked.Credential, masked.Placeholder = false, true
	}
	return masked
}

// attachedPassword is what [Options] gives for a word such as -pSECRET.
const attachedPassword = "\x00-p"

// Options gives, for each argument, the option whose value it may be. The first
// engine arguments go to a container engine, where --user names a user and a group.
func Options(program string, args []string, engine int) []string {
	options := make([]string, len(args))
	// -p is mostly a port or a package, but a password where there is a user too.
	hasUser := oneOf(program, "mysql mariadb") || slices.ContainsFunc(args[engine:], func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return oneOf(name, "-U --user --username") || strings.HasPrefix(arg, "-u") && arg != args[0]
	}) || len(args) > 1 && args[0] == "-u" && !strings.ContainsAny(args[1], "./-")
	isPassword := func(value string) bool { return strings.Trim(value, digits+":.") != "" && !isPath(value) }
	for i, arg := range args {
		if i > 0 {
			options[i] = args[i-1]
		}
		switch {
		case i < engine && oneOf(options[i], "-u --user"):
			options[i] = ""
		case program == "sshpass" && i == 1 && options[i] == "-p", program == "redis-cli" && options[i] == "-a":
			options[i] = "--password"
		case i < engine || !hasUser:
		case oneOf(options[i], "-p -P") && isPassword(arg) && !strings.HasPrefix(arg, "-"):
			options[i] = "--password"
		case strings.HasPrefix(arg, "-p") && isPassword(arg[2:]) && !oneOf(arg, "-port -path -password -pass -pw -profile -project"):
			options[i] = attachedPassword
		}
	}
	return options
}

// Argument masks one word of a command line, given the option before it.
func Argument(previous, value string, publicURLs bool) Masked {
	switch {
	case previous == "-H" || previous == "--header" || previous == "--headers":
		if name, rest, ok := strings.Cut(value, ":"); ok && strings.TrimLeftFunc(name, isNameCharacter) == "" {
			masked := Named(name, rest, publicURLs)
			masked.Text = name + ":" + masked.Text
			return masked
		}
	case previous == attachedPassword:
		masked := Named("password", value[len("-p"):], publicURLs)
		masked.Text = value[:len("-p")] + masked.Text
		return masked
	case strings.HasPrefix(previous, "-") && !strings.ContainsAny(previous, "= ") && !strings.HasPrefix(value, "--"):
		return Named(previous, value, publicURLs)
	}
	return Named("", value, publicURLs)
}

func mask(value string, find func(string) []span) Masked {
	parts := template.Parse(value)
	var joined strings.Builder
	for _, part := range parts {
		joined.WriteString(searchText(part))
	}
	flat := joined.String()
	spans := merge(find(flat))
	if len(spans) == 0 {
		return Masked{Text: value}
	}
	var result Masked
	var out strings.Builder
	start := 0
	for _, part := range parts {
		end := start + len(searchText(part))
		for len(spans) > 0 && spans[0].end <= start {
			spans = spans[1:]
		}
		if part.Text != "" {
			part.Text = result.maskPart(flat, span{start: start, end: end}, spans, part.Name != "")
		}
		out.WriteString(part.String())
		start = end
	}
	result.Text = out.String()
	return result
}

func searchText(part template.Part) string {
	if part.Text == "" {
		return reference
	}
	return part.Text
}

// maskPart masks the stretch of flat that one literal or default takes up.
func (m *Masked) maskPart(flat string, part span, spans []span, isDefault bool) string {
	var out strings.Builder
	done := part.start
	for _, s := range spans {
		if s.start >= part.end {
			break
		}
		start, end := max(s.start, part.start), min(s.end, part.end)
		piece := flat[start:end]
		joins := !isDefault && len(piece) < s.end-s.start && (s.precaution && longestRun(piece) < 8 || onlyJoins(piece, start == s.start))
		if joins || isDefault && s.precaution {
			continue
		}
		out.WriteString(flat[done:start] + template.Mask)
		done = end
		if !s.precaution && !isVaultReference(piece) {
			m.Placeholder = m.Placeholder || standsIn(piece)
			m.Credential = m.Credential || !standsIn(piece)
		}
	}
	return out.String() + flat[done:part.end]
}

// onlyJoins reports whether text beside a reference is too short to be a secret, as in
// user:${PASSWORD} or a=${A}; b=${B}. Text that leads the value may be a little longer.
func onlyJoins(piece string, leads bool) bool {
	letters := 0
	for field := range strings.FieldsFuncSeq(piece, func(r rune) bool { return strings.ContainsRune(" ;,&", r) }) {
		if name, value, named := strings.Cut(field, "="); named && !looksLikeKey(name) && !strings.HasPrefix(value, "=") {
			field = value
		}
		for run := range strings.FieldsFuncSeq(field, isSeparator) {
			letters += len(run)
		}
	}
	return letters < 4 || leads && letters < 12 && longestRun(piece) < 8
}

func merge(spans []span) []span {
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	var merged []span
	for _, s := range spans {
		if last := len(merged) - 1; last >= 0 && s.start <= merged[last].end {
			merged[last].end = max(merged[last].end, s.end)
			merged[last].precaution = merged[last].precaution && s.precaution
		} else if s.start < s.end {
			merged = append(merged, s)
		}
	}
	return merged
}

func shift(spans []span, by int) []span {
	for i := range spans {
		spans[i].start += by
		spans[i].end += by
	}
	return spans
}
