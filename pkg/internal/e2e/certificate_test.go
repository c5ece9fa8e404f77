package e2e

import (
	"cmp"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// These names are only ever given to --resolve, so they reach no resolver.
const (
	publicName = "mcp.example.test"
	issuerName = "login.example.test"
	day        = 24 * time.Hour
)

type certificate struct {
	name      string
	lifetime  time.Duration
	untrusted bool
}

var trusted = &certificate{}

// issue returns the server's TLS settings, and the file of the authority that clients are given.
func (c *certificate) issue(t *testing.T) (*tls.Config, string) {
	selfSigned := func() (*ecdsa.PrivateKey, []byte) {
		key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
		if err != nil {
			t.Fatal(err)
		}
		template := &x509.Certificate{
			Subject: pkix.Name{CommonName: rand.Text()}, DNSNames: []string{cmp.Or(c.name, publicName), issuerName},
			NotBefore: time.Now().Add(-30 * day), NotAfter: time.Now().Add(cmp.Or(c.lifetime, 90*day) + time.Hour),
			IsCA: true, BasicConstraintsValid: true,
		}
		der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
		if err != nil {
			t.Fatal(err)
		}
		return key, der
	}
	key, served := selfSigned()
	authority := served
	if c.untrusted {
		_, authority = selfSigned()
	}
	return &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{served}, PrivateKey: key}}}, savePEM(t, "CERTIFICATE", authority)
}

// files issues a certificate that is its own authority, and returns its file and that of its key.
func (c *certificate) files(t *testing.T) (cert, key string) {
	config, cert := c.issue(t)
	der, err := x509.MarshalPKCS8PrivateKey(config.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	return cert, savePEM(t, "PRIVATE KEY", der)
}

func savePEM(t *testing.T, kind string, der []byte) string {
	path := filepath.Join(t.TempDir(), "file.pem")
	if err := os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
