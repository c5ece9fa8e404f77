package netguard

import (
	"context"

	"mcplumb/pkg/internal/steady"
)

// Bearer supplies an access token that may change during a run.
type Bearer interface {
	Token(context.Context) string
	// Replace hears each answer to a token. It reports whether there is now another to try.
	Replace(context.Context, Answer) bool
}

// Answer is the response to a request that carried a Bearer's token.
type Answer struct {
	*Response
	Method, Token string
	// Repeated says that the request has already been refused with another token.
	Repeated bool
}

// Do sends a request, and repeats it after a transient failure or a 429, and
// with a new token after a refusal. A failure is a fact in the response, which must be closed.
func (c *Client) Do(ctx context.Context, request Request) *Response {
	// A token may first expire, and then have too little scope.
	const mostTokens = 3
	began := steady.Now()
	if c.Bearer == nil || !request.SignedIn {
		return c.repeat(ctx, request, began)
	}
	for tokens := 1; ; tokens++ {
		request.token = c.Bearer.Token(ctx)
		response := c.repeat(ctx, request, began)
		if tokens == mostTokens || !c.Bearer.Replace(ctx, Answer{response, request.Method, request.token, tokens > 1}) {
			return response
		}
		response.Close()
		if request.Renew != nil {
			request.Body = request.Renew()
		}
	}
}
