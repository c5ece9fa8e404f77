package oauth

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"slices"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/wire/mcp"
)

const assertionLifetime = 300 * time.Second

// Key is a client's private key.
type Key struct {
	jwk jose.JSONWebKey
}

// ParseKey reads an RSA, ECDSA or Ed25519 key from PEM or a JWK. A JWK can carry a
// key id, and either the key's certificate. It returns nil for anything that cannot sign.
func ParseKey(text string) *Key {
	var key Key
	if key.jwk.UnmarshalJSON([]byte(text)) != nil {
		// A secret store with one-line values holds PEM with its line breaks spelt out.
		key.jwk = parsePEM([]byte(strings.TrimSpace(strings.ReplaceAll(text, `\n`, "\n"))))
	}
	if _, err := key.assertion("", "", nil); err != nil {
		return nil
	}
	return &key
}

// parsePEM takes the first private key, and the certificates, of which the key's own comes first.
func parsePEM(text []byte) (jwk jose.JSONWebKey) {
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		if certificate, err := x509.ParseCertificate(block.Bytes); err == nil {
			jwk.Certificates = append(jwk.Certificates, certificate)
		} else if jwk.Key != nil {
			continue
		} else if key, err := x509.ParsePKCS8PrivateKey(block.Bytes); err == nil {
			jwk.Key = key
		} else if key, err := x509.ParseECPrivateKey(block.Bytes); err == nil {
			jwk.Key = key
		} else if key, err := x509.ParsePKCS1PrivateKey(block.Bytes); err == nil {
			jwk.Key = key
		}
	}
	return jwk
}

// header names the key's certificate by its thumbprints, which is how Entra ID finds it.
func (k *Key) header() *jose.SignerOptions {
	options := new(jose.SignerOptions).WithType("JWT")
	thumbprints := map[jose.HeaderKey][]byte{"x5t": k.jwk.CertificateThumbprintSHA1, "x5t#S256": k.jwk.CertificateThumbprintSHA256}
	if len(k.jwk.Certificates) > 0 {
		short, long := sha1.Sum(k.jwk.Certificates[0].Raw), sha256.Sum256(k.jwk.Certificates[0].Raw)
		thumbprints["x5t"], thumbprints["x5t#S256"] = short[:], long[:]
	}
	for name, thumbprint := range thumbprints {
		if len(thumbprint) > 0 {
			options.WithHeader(name, base64.RawURLEncoding.EncodeToString(thumbprint))
		}
	}
	return options
}

// algorithm prefers the key's own, and then one that the issuer lists.
func (k *Key) algorithm(listed []string) jose.SignatureAlgorithm {
	var fitting []jose.SignatureAlgorithm
	switch key := k.jwk.Key.(type) {
	case *rsa.PrivateKey:
		fitting = []jose.SignatureAlgorithm{jose.RS256, jose.PS256, jose.RS384, jose.PS384, jose.RS512, jose.PS512}
	case *ecdsa.PrivateKey:
		return map[int]jose.SignatureAlgorithm{256: jose.ES256, 384: jose.ES384, 521: jose.ES512}[key.Params().BitSize]
	case ed25519.PrivateKey:
		return jose.EdDSA
	default:
		return ""
	}
	if own := jose.SignatureAlgorithm(k.jwk.Algorithm); slices.Contains(fitting, own) {
		return own
	}
	return fitting[max(0, slices.IndexFunc(fitting, func(a jose.SignatureAlgorithm) bool { return slices.Contains(listed, string(a)) }))]
}

// assertion is the JWT of RFC 7523 with which a client proves who it is.
func (k *Key) assertion(clientID, audience string, algorithms []string) (string, error) {
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: k.algorithm(algorithms), Key: k.jwk}, k.header())
	if err != nil {
		return "", err
	}
	now := time.Now()
	return jwt.Signed(signer).Claims(jwt.Claims{
		Issuer: clientID, Subject: clientID, Audience: jwt.Audience{audience}, ID: rand.Text(),
		IssuedAt: jwt.NewNumericDate(now), Expiry: jwt.NewNumericDate(now.Add(assertionLifetime)),
	}).Serialize()
}

// jwtPart decodes a JWT's header (0) or claims (1), without verifying them. What is no JWT has no members.
func jwtPart(token string, index int) gjson.Result {
	parts := strings.Split(token, ".")
	if len(parts) != 3 {
		return gjson.Result{}
	}
	decoded, _ := base64.RawURLEncoding.DecodeString(parts[index])
	value, _ := mcp.ParseJSON(decoded)
	return value
}

// isSignedJWT checks the form alone: a signature, an algorithm and an issuer.
func isSignedJWT(token string) bool {
	algorithm := jwtPart(token, 0).Get("alg").Str
	return algorithm != "" && algorithm != "none" && jwtPart(token, 1).Get("iss").Str != "" && !strings.HasSuffix(token, ".")
}
