package sign

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"

	"mcplumb/pkg/internal/template"
)

type verifyingKey interface {
	// id is the fingerprint of a public key. A secret has none.
	id() string
	verify(message, signature []byte) bool
}

type signingKey interface {
	verifyingKey
	sign(message []byte) ([]byte, error)
}

// keySource holds the three flags that can name a key. Exactly one must be set.
type keySource struct{ file, pemVariable, secretVariable string }

func (s keySource) loadSigner() (signingKey, error) {
	key, err := s.load()
	if err != nil {
		return nil, err
	}
	signer, ok := key.(signingKey)
	switch {
	case ok:
		return signer, nil
	case s.file != "":
		return nil, fmt.Errorf("--key: %s is a public key; signing needs the private one", s.file)
	}
	return nil, fmt.Errorf("--key-env: %s holds a public key; signing needs the private one", s.pemVariable)
}

func (s keySource) load() (verifyingKey, error) {
	var given []string
	for flag, value := range map[string]string{"--key": s.file, "--key-env": s.pemVariable, "--sign-key-env": s.secretVariable} {
		if value != "" {
			given = append(given, flag)
		}
	}
	slices.Sort(given)
	switch {
	case len(given) == 0:
		return nil, errors.New("give --key FILE, --key-env NAME or --sign-key-env NAME; sign keygen makes a key")
	case len(given) > 1:
		return nil, fmt.Errorf("give either %s or %s, not both", given[0], given[1])
	case s.file != "":
		return readKeyFile(s.file)
	case s.pemVariable != "":
		return readKeyVariable(s.pemVariable)
	}
	return readSecret(s.secretVariable)
}

func readVariable(flag, name string) (string, error) {
	if !template.ValidName(name) {
		// Not quoted, since this is what happens when the secret itself is given.
		return "", errors.New(flag + " takes the name of a variable, not its value")
	}
	value := os.Getenv(name)
	if strings.TrimSpace(value) == "" {
		return "", fmt.Errorf("%s: the variable %s is unset or empty", flag, name)
	}
	return value, nil
}

func readSecret(variable string) (verifyingKey, error) {
	secret, err := readVariable("--sign-key-env", variable)
	switch {
	case err != nil:
		return nil, err
	case strings.Contains(secret, "-----BEGIN "):
		// Anyone could forge an HMAC under a public key.
		return nil, fmt.Errorf("--sign-key-env: %s holds a PEM key, not an HMAC secret; name it with --key-env", variable)
	}
	return sharedSecret(secret), nil
}

type sharedSecret []byte

func (sharedSecret) id() string { return "" }

func (s sharedSecret) sign(message []byte) ([]byte, error) {
	mac := hmac.New(sha256.New, s)
	mac.Write(message)
	return mac.Sum(nil), nil
}

func (s sharedSecret) verify(message, signature []byte) bool {
	want, err := s.sign(message)
	return err == nil && hmac.Equal(want, signature)
}

// publicKey is Ed25519 or ECDSA P-256.
type publicKey struct {
	key crypto.PublicKey
	// fingerprint is that of OpenSSH. cosign skips a signature whose key id is anything else.
	fingerprint string
}

func newPublicKey(key crypto.PublicKey) (publicKey, error) {
	_, isEd25519 := key.(ed25519.PublicKey)
	if curved, ok := key.(*ecdsa.PublicKey); !isEd25519 && (!ok || curved.Curve != elliptic.P256()) {
		return publicKey{}, errUnsupportedKey
	}
	wire, err := ssh.NewPublicKey(key)
	if err != nil {
		return publicKey{}, err
	}
	return publicKey{key, ssh.FingerprintSHA256(wire)}, nil
}

var errUnsupportedKey = errors.New("only Ed25519 and ECDSA P-256 keys are supported; sign keygen makes one")

func (k publicKey) id() string { return k.fingerprint }

func (k publicKey) verify(message, signature []byte) bool {
	if key, ok := k.key.(ed25519.PublicKey); ok {
		return ed25519.Verify(key, message, signature)
	}
	sum := sha256.Sum256(message)
	return ecdsa.VerifyASN1(k.key.(*ecdsa.PublicKey), sum[:], signature)
}

type privateKey struct {
	publicKey
	signer crypto.Signer
}

func (k privateKey) sign(message []byte) ([]byte, error) {
	hash := crypto.SHA256
	if _, ok := k.key.(ed25519.PublicKey); ok {
		hash = 0 // Ed25519 takes the message itself
	}
	return crypto.SignMessage(k.signer, rand.Reader, message, hash)
}
