//go:build interop

package sign

import (
	"fmt"
	"strings"
	"testing"
)

const (
	// opensslCheck shares no code with sign: jq takes the envelope apart.
	opensslCheck = `
		jq -r '.envelope.payload // empty' evidence.ndjson | openssl base64 -d -A > payload
		jq -r '.envelope.signatures[0].sig // empty' evidence.ndjson | openssl base64 -d -A > sig
		printf 'DSSEv1 28 application/vnd.in-toto+json %d ' $(wc -c < payload) | cat - payload > message
		check() { openssl pkeyutl -verify -rawin $DIGEST -pubin -inkey a.pub -sigfile sig -in message; }
		check
		echo >> message
		if check; then exit 1; fi`

	cosignCheck = `
		echo '{"mediaType":"application/vnd.dev.sigstore.trustedroot+json;version=0.1"}' > root.json
		check() {
			HOME=$PWD cosign verify-blob-attestation --trusted-root root.json --insecure-ignore-tlog \
				--key a.pub --type urn:mcplumb:evidence:v1 --bundle bundle.json "$1"
		}
		check app.tgz
		jq -cS 'select(.kind != "attestation")' evidence.ndjson > records
		check records
		echo >> app.tgz
		if check app.tgz; then exit 1; fi`
)

func TestOpensslAndCosignAcceptTheEvidence(t *testing.T) {
	for kind, digest := range map[keyType]string{"ed25519": "", "p256": "-digest sha256"} {
		t.Chdir(t.TempDir())
		t.Setenv("DIGEST", digest)
		if err := generatePair(kind, "a", t.Output()); err != nil {
			t.Fatal(err)
		}
		writeFile(t, "app.tgz", "archive")
		// Some versions of jq round the large number and others do not.
		input := strings.Replace(capture("pass"), "9007199254740993", "7", 1)
		writeFile(t, "evidence.ndjson", signText(t, Options{Subjects: []string{"app.tgz"}, Bundle: "bundle.json"}, input).expect(t, 0, ""))
		shell(t, opensslCheck)
		shell(t, cosignCheck)
		verifyText(t, VerifyOptions{}, shell(t, "jq -S . evidence.ndjson")).expect(t, 0, "")
	}
}

func TestKeysOfOtherTools(t *testing.T) {
	const opensslPublic = "; openssl pkey -in k -pubout -out k.pub"
	for generate, refusal := range map[string]string{
		"openssl genpkey -algorithm ed25519 -out k" + opensslPublic:                             "",
		"openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out k" + opensslPublic: "",
		"openssl ecparam -genkey -name prime256v1 -out k" + opensslPublic:                       "",
		"ssh-keygen -q -t ed25519 -N '' -f k":                                                   "",
		"ssh-keygen -q -t ecdsa -N '' -f k":                                                     "",
		"ssh-keygen -q -t rsa -b 2048 -N '' -f k":                                               "only Ed25519 and ECDSA P-256",
		"openssl genpkey -algorithm x25519 -out k":                                              "only Ed25519 and ECDSA P-256",
		"openssl genpkey -algorithm ed25519 -aes256 -pass pass:open -out k":                     "passphrase",
	} {
		t.Run(fmt.Sprintf("%.40s", generate), func(t *testing.T) {
			t.Chdir(t.TempDir())
			shell(t, generate)
			signed := signText(t, Options{Key: "k"}, capture("pass"))
			if refusal != "" {
				signed.expect(t, 2, refusal)
				return
			}
			verifyText(t, VerifyOptions{Key: "k.pub"}, signed.expect(t, 0, "")).expect(t, 0, "")
		})
	}
}
