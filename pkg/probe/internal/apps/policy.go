package apps

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/internal/wire/shape"
)

// The lists of a policy.
const (
	resourceDomains = "resourceDomains"
	connectDomains  = "connectDomains"
	frameDomains    = "frameDomains"
	baseURIDomains  = "baseUriDomains"
)

// Each spelling maps the keys of a policy to its lists.
var (
	standardLists = map[string]string{resourceDomains: resourceDomains, connectDomains: connectDomains, frameDomains: frameDomains, baseURIDomains: baseURIDomains}
	openAILists   = map[string]string{"resource_domains": resourceDomains, "connect_domains": connectDomains, "frame_domains": frameDomains, "redirect_domains": "redirect_domains"}
)

// policy holds the sources of each list, which a client makes into a Content-Security-Policy.
type policy map[string][]source

// source is a source expression of Content Security Policy. One without a host stands for its whole scheme.
type source struct{ scheme, host, port, path string }

var sourceForm = text.Pattern(`(?i)^(?:([a-z][a-z0-9+.-]*):|(?:([a-z][a-z0-9+.-]*)://)?(\*|(?:\*\.)?[a-z0-9-]+(?:\.[a-z0-9-]+)*\.?)(?::(\d+|\*))?(/[^\s;,'"]*)?)$`)

// readPolicy also names the first member that is malformed.
func readPolicy(csp gjson.Result, spelling map[string]string) (p policy, malformed string) {
	const mostSources = 500
	if p = (policy{}); !given(csp) {
		return p, ""
	} else if !csp.IsObject() {
		return p, "ui.csp"
	}
	csp.ForEach(func(key, items gjson.Result) bool {
		list, known := spelling[key.Str]
		switch {
		case !given(items):
		case !known:
			// A policy may be written for several clients. Only one with no list that they know is lost.
			if len(p) == 0 {
				malformed = "ui.csp"
			}
		case !items.IsArray():
			malformed = "ui.csp." + list
			return false
		default:
			p[list], malformed = nil, ""
			for _, item := range shape.First(mostSources, items) {
				found := sourceForm().FindStringSubmatch(item.Str)
				if found == nil {
					malformed = "ui.csp." + list
					return false
				}
				p[list] = append(p[list], source{strings.ToLower(found[1] + found[2]), strings.ToLower(found[3]), found[4], found[5]})
			}
		}
		return true
	})
	return p, malformed
}

func (p policy) allows(list string, u *url.URL) bool {
	return slices.ContainsFunc(p[list], func(s source) bool { return s.matches(u) })
}

// matches follows CSP Level 3, for a page that is served over https.
func (s source) matches(u *url.URL) bool {
	host, wanted := strings.ToLower(u.Hostname()), cmp.Or(s.scheme, "https")
	usualPort := "80"
	if u.Scheme == "https" || u.Scheme == "wss" {
		usualPort = "443"
	}
	switch port := cmp.Or(u.Port(), usualPort); {
	case s == source{host: "*"}:
		return true
	case u.Scheme != wanted && u.Scheme != wanted+"s":
		return false
	case s.host == "":
		return true
	case s.host != host && !(s.host[0] == '*' && strings.HasSuffix(host, s.host[1:])):
		return false
	case s.port != "*" && port != cmp.Or(s.port, usualPort):
		return false
	}
	return s.path == "" || s.path == cmp.Or(u.Path, "/") || strings.HasSuffix(s.path, "/") && strings.HasPrefix(u.Path, s.path)
}
