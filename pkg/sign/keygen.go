package sign

import (
	"cmp"
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"mcplumb/pkg/internal/safefile"
	"mcplumb/pkg/internal/text"
)

type keyType string

func (t keyType) generate() (crypto.Signer, error) {
	switch t {
	case "ed25519":
		_, key, err := ed25519.GenerateKey(rand.Reader)
		return key, err
	case "p256":
		return ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	}
	return nil, fmt.Errorf("--type: %q is neither ed25519 nor p256", t)
}

// generatePair writes both files or neither.
func generatePair(kind keyType, name string, stdout io.Writer) error {
	key, err := kind.generate()
	if err != nil {
		return err
	}
	private, privateErr := x509.MarshalPKCS8PrivateKey(key)
	pkix, pkixErr := x509.MarshalPKIXPublicKey(key.Public())
	public, publicErr := newPublicKey(key.Public())
	if err := cmp.Or(privateErr, pkixErr, publicErr); err != nil {
		return err
	}
	name = strings.TrimSuffix(name, ".key")
	privatePath, publicPath := name+".key", name+".pub"
	if err := createPEM(privatePath, 0o600, "PRIVATE KEY", private); err != nil {
		return err
	}
	if err := createPEM(publicPath, 0o644, "PUBLIC KEY", pkix); err != nil {
		return errors.Join(err, os.Remove(privatePath))
	}
	_, err = fmt.Fprintf(stdout, "private key  %s\npublic key   %s\nkey id       %s\n", text.Plain(privatePath), text.Plain(publicPath), public.id())
	return err
}

func createPEM(path string, mode fs.FileMode, blockType string, der []byte) error {
	err := safefile.File{Path: path, Mode: mode, MustBeNew: true}.WriteBytes(pem.EncodeToMemory(&pem.Block{Type: blockType, Bytes: der}))
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s already exists; choose another name", path)
	}
	return err
}
