package act

import (
	"encoding/base64"
	"encoding/json"
	"html"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mcplumb/pkg/internal/secret"
	"mcplumb/pkg/internal/template"
	"mcplumb/pkg/record"
)

const (
	// minSecretBytes keeps a variable such as DEBUG=1 from being masked all over a catalog.
	minSecretBytes = 4
	// fragmentBytes is the shortest part of a secret that is masked in an error, where servers quote tokens cut short.
	fragmentBytes = 8
)

// sentSecrets holds the credentials that went to one server, in each form in which they may come back.
type sentSecrets struct {
	mu        sync.Mutex
	values    []string
	forms     []string
	spellings []*regexp.Regexp
}

// add also covers the credentials inside a value, since a server may repeat only the password of a URL.
func (s *sentSecrets) add(values ...string) {
	for _, value := range values {
		values = append(slices.Clip(values), secret.Within(value)...)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, value := range values {
		if slices.Contains(s.values, value) {
			continue
		}
		s.values = append(s.values, value)
		if spelling := secret.Spellings(value); spelling != nil && len(value) >= minSecretBytes {
			s.spellings = append(s.spellings, spelling)
		}
		quoted, _ := json.Marshal(value) // a string always encodes
		for _, form := range []string{
			value, url.QueryEscape(value), url.PathEscape(value), html.EscapeString(value), string(quoted[1 : len(quoted)-1]),
			base64.RawStdEncoding.EncodeToString([]byte(value)),
		} {
			if form != "" && !slices.Contains(s.forms, form) {
				s.forms = append(s.forms, form)
			}
		}
	}
}

// addHeader also covers the parts of "Bearer token" and of "Basic base64(user:password)".
func (s *sentSecrets) addHeader(value string) {
	scheme, rest, _ := strings.Cut(value, " ")
	s.add(value, rest)
	if login, err := base64.StdEncoding.DecodeString(rest); err == nil && strings.EqualFold(scheme, "Basic") {
		_, password, _ := strings.Cut(string(login), ":")
		s.add(password)
	}
}

// addWithheld adds what stands in the revealed plan where the masked one has ***.
func (s *sentSecrets) addWithheld(masked, revealed record.Plan) {
	values := func(p record.Plan) []string {
		all := append([]string{p.URL, p.Command}, p.Args...)
		for _, named := range []map[string]string{p.Headers, p.Env} {
			for _, name := range slices.Sorted(maps.Keys(named)) {
				all = append(all, named[name])
			}
		}
		return all
	}
	shown := values(masked)
	for i, value := range values(revealed) {
		if value == shown[i] {
			continue
		}
		pattern := strings.ReplaceAll(regexp.QuoteMeta(shown[i]), regexp.QuoteMeta(template.Mask), "(.*?)")
		hidden := []string{value}
		if compiled, err := regexp.Compile("(?s)^" + pattern + "$"); err == nil && compiled.MatchString(value) {
			hidden = compiled.FindStringSubmatch(value)[1:]
		}
		for _, part := range hidden {
			s.addHeader(part)
			if unescaped, err := url.QueryUnescape(part); err == nil {
				s.add(unescaped)
			}
		}
		s.add(secret.Within(value)...)
	}
}

// formsFor gives the usual forms, and any other in which this text has a credential.
func (s *sentSecrets) formsFor(text string) []string {
	s.mu.Lock()
	forms, spellings := slices.Clone(s.forms), s.spellings
	s.mu.Unlock()
	for _, spelling := range spellings {
		forms = append(forms, spelling.FindAllString(text, -1)...)
	}
	slices.Sort(forms)
	return slices.Compact(forms)
}

// Mask replaces each credential that was sent to the server with ***. Call it
// on decoded text, before the text is cut to length.
func (t *Target) Mask(text string) string {
	var found []string
	for _, form := range t.sent.formsFor(text) {
		if len(form) >= minSecretBytes && strings.Contains(text, form) {
			found = append(found, form)
		}
	}
	return maskAll(text, found)
}

// maskFragments also masks the short secrets, and parts of the long ones.
func maskFragments(text string, secrets []string) string {
	var found []string
	for _, value := range secrets {
		size := min(len(value), fragmentBytes)
		for i := 0; size > 0 && i+size <= len(value); i++ {
			if fragment := value[i : i+size]; strings.Contains(text, fragment) {
				found = append(found, fragment)
			}
		}
	}
	return maskAll(text, found)
}

// maskLookalikes masks a server's own credentials, such as the password in its database's URL, as far as their form gives them away.
func maskLookalikes(text string) string {
	words := strings.Split(text, " ")
	for i, word := range words {
		if masked := secret.Named("", word, true); masked.Credential {
			words[i] = masked.Text
		}
	}
	return strings.Join(words, " ")
}

// maskAll marks before it replaces, so that nothing is left of secrets that overlap.
func maskAll(text string, secrets []string) string {
	if len(secrets) == 0 {
		return text
	}
	hidden := make([]bool, len(text))
	for _, value := range secrets {
		for from := 0; ; from++ {
			at := strings.Index(text[from:], value)
			if at < 0 {
				break
			}
			from += at
			for i := range len(value) {
				hidden[from+i] = true
			}
		}
	}
	var masked strings.Builder
	for i := range len(text) {
		if !hidden[i] {
			masked.WriteByte(text[i])
		} else if i == 0 || !hidden[i-1] {
			masked.WriteString(template.Mask)
		}
	}
	return masked.String()
}
