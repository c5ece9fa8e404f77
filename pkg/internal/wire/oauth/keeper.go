package oauth

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"

	"mcplumb/pkg/internal/steady"
	"mcplumb/pkg/internal/wire/netguard"
	"mcplumb/pkg/record"
)

// keeper holds a server's token through a run, and replaces it when a client would. It is a [netguard.Bearer].
type keeper struct {
	// Each of these gives a new token, or none. widen is given the scope that a 403 asks for.
	renew func(context.Context) token
	widen func(ctx context.Context, scope string) token
	// shared, when set, gives the token as others who share it have left it.
	shared func() token

	mu      sync.Mutex
	current token
	// worked says that the server has taken the token. Renewing one that never worked would not help.
	worked bool
	// exhausted is set once a renewal has failed, or has not helped.
	exhausted, widened bool
}

// Token is the token to send now.
func (k *keeper) Token(ctx context.Context) string {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.current.due() && !k.exhausted {
		defer steady.Pause(ctx)()
		k.exhausted = !k.take(k.renew(ctx))
	}
	return k.current.Access
}

// Replace reports whether the request should be made again, with another token.
func (k *keeper) Replace(ctx context.Context, answer netguard.Answer) bool {
	challenge := readChallenge(answer.Header)
	expired := answer.Status == http.StatusUnauthorized
	narrow := answer.Status == http.StatusForbidden && challenge.Error == record.OAuthInsufficientScope && answer.Method == http.MethodPost
	if expired || narrow {
		answer.Close() // the issuer may need its turn at the same origin
		defer steady.Pause(ctx)()
	} else if !answer.Accepted() {
		return false
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	switch {
	case answer.Token != k.current.Access: // another request has replaced it meanwhile
		return expired || narrow
	case expired && k.takeShared():
		return true
	case narrow && !k.widened:
		k.widened = true
		return k.take(k.widen(ctx, challenge.scope))
	case expired && (k.worked || k.current.due()) && !k.exhausted:
		k.exhausted = answer.Repeated || !k.take(k.renew(ctx))
		return !k.exhausted
	}
	k.worked = k.worked || answer.Accepted()
	return false
}

func (k *keeper) takeShared() bool {
	if k.shared == nil {
		return false
	}
	t := k.shared()
	return t.Access != k.current.Access && k.take(t)
}

func (k *keeper) take(t token) bool {
	if t.Access != "" {
		k.current, k.worked, k.exhausted = t, false, false
	}
	return t.Access != ""
}

// addScopes appends those that the scope lacks.
func addScopes(scope, more string) string {
	all := strings.Fields(scope)
	for name := range strings.FieldsSeq(more) {
		if !slices.Contains(all, name) {
			all = append(all, name)
		}
	}
	return strings.Join(all, " ")
}

func hasScopes(scope, wanted string) bool { return addScopes(scope, wanted) == addScopes(scope, "") }
