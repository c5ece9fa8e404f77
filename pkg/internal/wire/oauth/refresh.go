package oauth

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"time"

	"mcplumb/pkg/internal/steady"
	"mcplumb/pkg/internal/wire/mcp"
	"mcplumb/pkg/internal/wire/netguard"
)

// shortLife is how long a token's end is waited for, to see what the server makes of it.
const shortLife = 5 * time.Second

// expired allows a second more, since servers count in whole seconds.
func (t token) expired() bool { return !t.Expiry.IsZero() && time.Since(t.Expiry) > time.Second }

// renewToken replaces a token that is at its end. A stored sign-in that is over is made anew, where that is allowed.
func (p *Person) renewToken(ctx context.Context) token {
	if t := p.refresh(ctx, false); t.Access != "" {
		return t
	}
	return p.signInAnew(ctx)
}

// signInAnew follows a refresh that gave no token. It gives none either, unless a stored sign-in is over and a browser may open.
func (p *Person) signInAnew(ctx context.Context) token {
	last := p.Facts.Refresh
	over := last == nil || last.Status == http.StatusBadRequest || last.Status == http.StatusUnauthorized
	if !over || !p.Facts.Stored || p.Browser == nil {
		return token{}
	}
	defer p.takeTurn()()
	p.Facts.Stored, p.Facts.Refresh = false, nil
	return p.authorize(ctx)
}

// refresh runs under the store's lock, since an issuer may take each refresh token only once.
// Unless it is forced, it takes a token that another stage or run has put there meanwhile.
func (p *Person) refresh(ctx context.Context, forced bool) (t token) {
	p.Store.update(p.key, func(stored session) session {
		latest := session{p.key, p.client, p.scope, p.current}
		if stored.Access != "" && p.suits(stored) {
			latest = stored
			p.adopt(stored)
		}
		if !forced && latest.Access != p.current.Access && !latest.due() {
			t = latest.token
			return stored
		}
		if latest.Refresh == "" || ctx.Err() != nil {
			return stored
		}
		// An interrupt must not lose the next refresh token.
		t, p.Facts.Refresh = p.tokenEndpoint().request(context.WithoutCancel(ctx),
			p.withResource(url.Values{"grant_type": {"refresh_token"}, "refresh_token": {latest.Refresh}}))
		if t.Access == "" {
			return stored
		}
		t.Refresh = cmp.Or(t.Refresh, latest.Refresh)
		latest.token = t
		return latest
	})
	return t
}

// storedToken is the store's token, which another stage or run may have refreshed.
func (p *Person) storedToken() token {
	stored, found := p.Store.read(p.key)
	if !found || !p.suits(stored) {
		return token{}
	}
	p.adopt(stored)
	return stored.token
}

// CheckRefresh makes one refresh, unless the run has needed one already. It then tries
// the new token, and the first one, which has expired or been replaced. try may be nil.
func (p *Person) CheckRefresh(ctx context.Context, try mcp.TokenTrial) {
	defer steady.Pause(ctx)()
	p.mu.Lock()
	defer p.mu.Unlock()
	before, worked := p.current, p.worked
	if left := time.Until(p.first.Expiry); worked && try != nil && !p.first.Expiry.IsZero() && left <= shortLife {
		netguard.Sleep(ctx, left+1100*time.Millisecond)
	}
	if p.Facts.Refresh == nil && worked || p.current.due() && !p.exhausted {
		if !p.take(p.refresh(ctx, true)) && p.Facts.Refresh != nil && p.take(p.signInAnew(ctx)) {
			p.take(p.refresh(ctx, true))
		}
	}
	if try == nil {
		return
	}
	if refresh := p.Facts.Refresh; refresh != nil && refresh.Issued {
		p.tryRefreshed(ctx, try, before)
	}
	if (worked || p.Facts.Refreshed.Admitted()) && (p.first.expired() || p.first.Access != p.current.Access) {
		p.Facts.OldTokenExpired, p.Facts.OldToken = p.first.expired(), try(ctx, p.first.Access)
	}
}

// tryRefreshed holds the store's lock, since another run's refresh may end the token. After a refusal
// it goes back to the access token from before, so that the remaining checks do not fail too.
func (p *Person) tryRefreshed(ctx context.Context, try mcp.TokenTrial, before token) {
	p.Store.update(p.key, func(stored session) session {
		if stored.Access == "" || !p.suits(stored) {
			p.Facts.Refreshed = try(ctx, p.current.Access)
			return stored
		}
		p.adopt(stored)
		if p.Facts.Refreshed = try(ctx, stored.Access); !p.Facts.Refreshed.Admitted() {
			before.Refresh = stored.Refresh
			stored.token = before
		}
		p.current = stored.token
		return stored
	})
}
