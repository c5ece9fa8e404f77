package netguard

import (
	"context"
	"net/http"
	"strings"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/record"
)

// route is a method and a URL that a request is addressed to.
type route struct{ method, url string }

// follow makes one attempt, and one more where a 307 or 308 points within the origin.
// Later requests on that route go there at once, and follow nothing further.
func (t *tries) follow(ctx context.Context) *Response {
	asked := t.URL
	if t.request.URL != nil {
		asked = *t.request.URL
	}
	key := route{t.request.Method, asked.String()}
	if moved, known := t.moved.Load(key); known && t.request.Follow {
		return t.attempt(ctx, moved.(address.URL))
	}
	response := t.attempt(ctx, asked)
	keepsRequest := response.Status == http.StatusTemporaryRedirect || response.Status == http.StatusPermanentRedirect
	if !t.request.Follow || !keepsRequest {
		return response
	}
	location, _, _ := strings.Cut(response.Header.Get("Location"), "#")
	resolved, err := asked.Parse(location)
	if err != nil || location == "" {
		return response
	}
	target, refusal := address.Parse(resolved.String())
	if refusal != "" || target.Origin() != asked.Origin() {
		return response
	}
	response.quirks.noteIf(true, response.Sign)
	response.Close()
	if response = t.attempt(ctx, target); response.Status/100 != 3 {
		t.moved.Store(key, target)
	}
	return response
}

func redirectSign(asked address.URL, location string) record.Sign {
	target, err := asked.Parse(location)
	switch {
	case err != nil || location == "":
		return record.SignRedirectPath
	case asked.Scheme == "https" && target.Scheme == "http":
		return record.SignRedirectDowngrade
	case asked.Scheme == "http" && target.Scheme == "https":
		return record.SignRedirectUpgrade
	case (address.URL{URL: target}).Origin() != asked.Origin():
		return record.SignRedirectOrigin
	case target.Path != asked.Path && strings.TrimSuffix(target.Path, "/") == strings.TrimSuffix(asked.Path, "/"):
		return record.SignRedirectSlash
	}
	return record.SignRedirectPath
}
