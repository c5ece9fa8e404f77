package oauth

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"strings"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func asPEM(kind string, der []byte) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
}

func TestAssertionVerifiesForEachFormOfKey(t *testing.T) {
	rsaKey, ecKey := must(rsa.GenerateKey(rand.Reader, 2048)), must(ecdsa.GenerateKey(elliptic.P384(), rand.Reader))
	edKey := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	pkcs8 := func(key any) string { return asPEM("PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(key))) }
	for name, c := range map[string]struct {
		text      string
		key       crypto.Signer
		listed    []string
		algorithm jose.SignatureAlgorithm
		id        string
	}{
		"PKCS #1":            {text: asPEM("RSA PRIVATE KEY", x509.MarshalPKCS1PrivateKey(rsaKey)), key: rsaKey, algorithm: jose.RS256},
		"as the issuer asks": {text: pkcs8(rsaKey), key: rsaKey, listed: []string{"ES256", "PS256"}, algorithm: jose.PS256},
		"after parameters":   {text: asPEM("EC PARAMETERS", []byte{0}) + asPEM("EC PRIVATE KEY", must(x509.MarshalECPrivateKey(ecKey))), key: ecKey, algorithm: jose.ES384},
		"on one line":        {text: strings.ReplaceAll(pkcs8(ecKey), "\n", `\n`), key: ecKey, algorithm: jose.ES384},
		"CRLF":               {text: strings.ReplaceAll(pkcs8(edKey), "\n", "\r\n"), key: edKey, algorithm: jose.EdDSA},
		"a JWK":              {text: string(must(jose.JSONWebKey{Key: rsaKey, KeyID: "k1", Algorithm: "RS512"}.MarshalJSON())), key: rsaKey, algorithm: jose.RS512, id: "k1"},
	} {
		t.Run(name, func(t *testing.T) {
			assertion := must(jwt.ParseSigned(must(ParseKey(c.text).assertion("ci", "https://issuer.test", c.listed)), []jose.SignatureAlgorithm{c.algorithm}))
			var claims jwt.Claims
			if err := assertion.Claims(c.key.Public(), &claims); err != nil {
				t.Fatal(err)
			}
			err := claims.Validate(jwt.Expected{Issuer: "ci", Subject: "ci", AnyAudience: jwt.Audience{"https://issuer.test"}})
			if err != nil || claims.ID == "" || claims.Expiry.Time().Sub(claims.IssuedAt.Time()) != 300*time.Second || assertion.Headers[0].KeyID != c.id {
				t.Errorf("%v: %+v, %+v", err, claims, assertion.Headers)
			}
		})
	}
	public := must(jose.JSONWebKey{Key: ecKey.Public()}.MarshalJSON())
	for _, text := range []string{"key.pem", string(public), `{"kty":"oct","k":"AAAA"}`, asPEM("PUBLIC KEY", must(x509.MarshalPKIXPublicKey(ecKey.Public())))} {
		if ParseKey(text) != nil {
			t.Errorf("%s was taken for a private key", text)
		}
	}
}

func TestSameAudience(t *testing.T) {
	token := func(claims string) string {
		return "e30." + base64.RawURLEncoding.EncodeToString([]byte(claims)) + ".c2ln"
	}
	own := token(`{"aud":"a"}`)
	for other, want := range map[string]bool{own: true, token(`{"aud":["b","a"]}`): true, token(`{"aud":"b"}`): false, token(`{}`): false, "opaque": false} {
		if sameAudience(own, other) != want {
			t.Errorf("%s: want %v", other, want)
		}
	}
}
