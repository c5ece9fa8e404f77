package sign

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"
)

func TestKeygen(t *testing.T) {
	for _, kind := range []keyType{"ed25519", "p256"} {
		withKeys(t)
		if err := generatePair(kind, "b.key", io.Discard); err != nil {
			t.Fatal(err)
		}
		if info, err := os.Stat("b.key"); err != nil || info.Mode().Perm() != 0o600 {
			t.Fatalf("got %v and %v", info, err)
		}
		evidence := signText(t, Options{Key: "b.key"}, capture("pass")).expect(t, 0, "")
		verifyText(t, VerifyOptions{Key: "b.pub"}, evidence).expect(t, 0, "")
		verifyText(t, VerifyOptions{Key: "a.pub"}, evidence).expect(t, 1, "signature: the attestation names the key SHA256:")

		// A forger can name any key, but not sign with it.
		forged := signText(t, Options{}, capture("pass")).expect(t, 0, "")
		forged = strings.Replace(forged, envelopeOf(t, forged).Signatures[0].KeyID, envelopeOf(t, evidence).Signatures[0].KeyID, 1)
		verifyText(t, VerifyOptions{Key: "b.pub"}, forged).expect(t, 1, "another key")
	}
}

func TestKeygenOverwritesNothing(t *testing.T) {
	withKeys(t)
	before := readFile(t, "a.key")
	writeFile(t, "b.pub", "mine")
	if generatePair("ed25519", "a", io.Discard) == nil || generatePair("ed25519", "b", io.Discard) == nil {
		t.Error("no error")
	}
	if _, err := os.Stat("b.key"); err == nil || readFile(t, "a.key") != before || readFile(t, "b.pub") != "mine" {
		t.Error("files were changed")
	}
}

func TestHMAC(t *testing.T) {
	t.Setenv("RIGHT", "correct horse")
	t.Setenv("WRONG", "correct house")
	evidence := signText(t, Options{KeyEnv: "RIGHT"}, capture("pass")).expect(t, 0, "")
	verifyText(t, VerifyOptions{KeyEnv: "WRONG"}, evidence).expect(t, 1, "another key")
	envelope := envelopeOf(t, evidence)
	mac := hmac.New(sha256.New, []byte("correct horse"))
	fmt.Fprintf(mac, "DSSEv1 28 application/vnd.in-toto+json %d %s", len(envelope.Payload), envelope.Payload)
	if !hmac.Equal(mac.Sum(nil), envelope.Signatures[0].Sig) {
		t.Error("the signature is not the HMAC of the DSSE encoding")
	}
}

func TestOpenSSHAndPastedKeys(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, kind := range []keyType{"ed25519", "p256"} {
		key, err := kind.generate()
		if err != nil {
			t.Fatal(err)
		}
		block, blockErr := ssh.MarshalPrivateKey(key, "ci")
		public, publicErr := ssh.NewPublicKey(key.Public())
		if err := errors.Join(blockErr, publicErr); err != nil {
			t.Fatal(err)
		}
		writeFile(t, "a.key", "\ufeff# for releases\r\n  "+strings.ReplaceAll(string(pem.EncodeToMemory(block)), "\n", "\r\n  "))
		writeFile(t, "a.pub", "# for releases\n"+string(ssh.MarshalAuthorizedKey(public)))
		verifyText(t, VerifyOptions{}, signText(t, Options{}, capture("pass")).expect(t, 0, "")).expect(t, 0, "")
	}
}

func TestUnusableKeysAreExplainedAndNotQuoted(t *testing.T) {
	withKeys(t)
	private := readFile(t, "a.key")
	p384, err := ecdsa.GenerateKey(elliptic.P384(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	plain, plainErr := ssh.MarshalPrivateKey(p384, "")
	locked, lockedErr := ssh.MarshalPrivateKeyWithPassphrase(p384, "", []byte("open"))
	if err := errors.Join(plainErr, lockedErr); err != nil {
		t.Fatal(err)
	}
	writeFile(t, "p384", string(pem.EncodeToMemory(plain)))
	writeFile(t, "locked", string(pem.EncodeToMemory(locked)))
	writeFile(t, "cut", private[:len(private)-20])
	t.Setenv("EMPTY", "")
	t.Setenv("PEM", private)
	for message, opts := range map[string]Options{
		"only Ed25519 and ECDSA P-256": {Key: "p384"},
		"passphrase":                   {Key: "locked"},
		"cut: not a whole key":         {Key: "cut"},
		"is a public key":              {Key: "a.pub"},
		"no such file":                 {Key: "absent"},
		"not the key itself":           {Key: private},
		"not both":                     {Key: "a.key", KeyEnv: "PEM"},
		"unset or empty":               {KeyEnv: "EMPTY"},
		"not an HMAC secret":           {KeyEnv: "PEM"},
		"not its value":                {KeyEnv: private},
	} {
		got := signText(t, opts, capture("pass"))
		if got.expect(t, 2, message) != "" || strings.Contains(got.stderr, lines(private)[1]) {
			t.Errorf("%s: got %+v", message, got)
		}
	}
}

func TestKeyFromAVariable(t *testing.T) {
	withKeys(t)
	private := readFile(t, "a.key")
	t.Setenv("PUBLIC", readFile(t, "a.pub"))
	for _, value := range []string{private, strings.ReplaceAll(private, "\n", "\r\n  "), strings.ReplaceAll(private, "\n", `\n`)} {
		t.Setenv("PRIVATE", value)
		evidence := signText(t, Options{PEMEnv: "PRIVATE"}, capture("pass")).expect(t, 0, "")
		verifyText(t, VerifyOptions{}, evidence).expect(t, 0, "")
		verifyText(t, VerifyOptions{PEMEnv: "PUBLIC"}, evidence).expect(t, 0, "")
	}
	t.Setenv("CUT", private[:60])
	for name, message := range map[string]string{"PUBLIC": "holds a public key", "UNSET": "unset or empty", "CUT": "not a whole key", private: "name of a variable"} {
		got := signText(t, Options{PEMEnv: name}, capture("pass"))
		if got.expect(t, 2, message); strings.Contains(got.stderr, private[30:55]) {
			t.Errorf("the message shows the key: %s", got.stderr)
		}
	}
}
