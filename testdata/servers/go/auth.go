package main

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
)

const resourceMetadataPath = "/.well-known/oauth-protected-resource/mcp"

var scopes = []string{"mcp:tools"}

// serveProtected puts the SDK's own middleware before a stateful server. The
// authorization server shares its origin, and has nothing but metadata.
func serveProtected() error {
	token := os.Getenv("TEST_TOKEN")
	if token == "" {
		return errors.New("set TEST_TOKEN to the bearer token that the server accepts")
	}
	return serve("/mcp", func(mux *http.ServeMux, origin string) {
		protect := auth.RequireBearerToken(accepting(token), &auth.RequireBearerTokenOptions{
			ResourceMetadataURL: origin + resourceMetadataPath,
			Scopes:              scopes,
		})
		mux.Handle("/mcp", protect(goSDKHandler(nil)))
		mux.Handle(resourceMetadataPath, auth.ProtectedResourceMetadataHandler(&oauthex.ProtectedResourceMetadata{
			Resource:             origin + "/mcp",
			AuthorizationServers: []string{origin},
			ScopesSupported:      scopes,
		}))
		mux.Handle("GET /.well-known/oauth-authorization-server", issuerMetadata(origin))
	})
}

func accepting(token string) auth.TokenVerifier {
	return func(_ context.Context, offered string, _ *http.Request) (*auth.TokenInfo, error) {
		if offered != token {
			return nil, auth.ErrInvalidToken
		}
		return &auth.TokenInfo{UserID: "tester", Scopes: scopes, Expiration: time.Now().Add(time.Hour)}, nil
	}
}

func issuerMetadata(issuer string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(map[string]any{
			"issuer":                                issuer,
			"authorization_endpoint":                issuer + "/authorize",
			"token_endpoint":                        issuer + "/token",
			"registration_endpoint":                 issuer + "/register",
			"scopes_supported":                      scopes,
			"response_types_supported":              []string{"code"},
			"grant_types_supported":                 []string{"authorization_code", "refresh_token"},
			"token_endpoint_auth_methods_supported": []string{"none"},
			"code_challenge_methods_supported":      []string{"S256"},
		})
	}
}
