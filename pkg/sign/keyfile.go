package sign

import (
	"bytes"
	"crypto"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/crypto/ssh"

	"mcplumb/pkg/internal/document"
)

// readKeyFile returns a signingKey for a private key. No error quotes the file.
func readKeyFile(path string) (verifyingKey, error) {
	if strings.Contains(path, "PRIVATE KEY") {
		return nil, errors.New("--key takes the name of a file, not the key itself; --key-env takes the name of a variable that holds it")
	}
	content, err := document.ReadText(path)
	if err != nil {
		return nil, fmt.Errorf("--key: %w", err)
	}
	key, err := parseKey(trimLines(content))
	if err != nil {
		return nil, fmt.Errorf("--key: %s: %w", path, err)
	}
	return key, nil
}

// readKeyVariable also accepts line ends written as \n, as one-line secret stores hold them.
func readKeyVariable(name string) (verifyingKey, error) {
	value, err := readVariable("--key-env", name)
	if err != nil {
		return nil, err
	}
	value = strings.NewReplacer(`\r`, "\r", `\n`, "\n").Replace(value)
	key, err := parseKey(trimLines([]byte(value)))
	if err != nil {
		return nil, fmt.Errorf("--key-env: %s: %w", name, err)
	}
	return key, nil
}

// trimLines undoes the line ends and indentation that a pasted key picks up.
func trimLines(content []byte) []byte {
	var trimmed []byte
	for line := range bytes.FieldsFuncSeq(content, func(r rune) bool { return r == '\r' || r == '\n' }) {
		trimmed = append(append(trimmed, bytes.TrimSpace(line)...), '\n')
	}
	return trimmed
}

func parseKey(content []byte) (verifyingKey, error) {
	// Other blocks, such as the EC PARAMETERS that openssl writes, may come first.
	for block, rest := pem.Decode(content); block != nil; block, rest = pem.Decode(rest) {
		switch {
		case strings.HasSuffix(block.Type, "PRIVATE KEY"):
			return parsePrivateKey(block)
		case block.Type == "PUBLIC KEY":
			key, err := x509.ParsePKIXPublicKey(block.Bytes)
			if err != nil {
				return nil, fmt.Errorf("the key is damaged, or of another kind: %w", errUnsupportedKey)
			}
			return newPublicKey(key)
		}
	}
	key, _, _, _, err := ssh.ParseAuthorizedKey(content)
	if err != nil {
		return nil, errors.New("not a whole key in PEM or OpenSSH form")
	}
	// A hardware key's signatures have another layout.
	if plain, ok := key.(ssh.CryptoPublicKey); ok && !strings.HasPrefix(key.Type(), "sk-") {
		return newPublicKey(plain.CryptoPublicKey())
	}
	return nil, errUnsupportedKey
}

func parsePrivateKey(block *pem.Block) (verifyingKey, error) {
	key, err := ssh.ParseRawPrivateKey(pem.EncodeToMemory(block))
	if _, locked := errors.AsType[*ssh.PassphraseMissingError](err); locked || strings.HasPrefix(block.Type, "ENCRYPTED") {
		return nil, errors.New("the key is encrypted with a passphrase; give a decrypted copy")
	}
	signer, ok := key.(crypto.Signer)
	if err != nil || !ok {
		return nil, fmt.Errorf("the key is damaged, or of another kind: %w", errUnsupportedKey)
	}
	public, err := newPublicKey(signer.Public())
	return privateKey{public, signer}, err
}
