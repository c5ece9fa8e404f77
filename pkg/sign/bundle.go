package sign

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/record"
)

// bundle is the least of a Sigstore bundle that cosign accepts: no certificate, no log entry.
type bundle struct {
	MediaType string `json:"mediaType"`
	Material  struct {
		PublicKey struct {
			Hint string `json:"hint"`
		} `json:"publicKey"`
	} `json:"verificationMaterial"`
	Envelope record.Envelope `json:"dsseEnvelope"`
}

func writeBundle(path string, envelope record.Envelope) error {
	b := bundle{MediaType: "application/vnd.dev.sigstore.bundle.v0.3+json", Envelope: envelope}
	b.Material.PublicKey.Hint = envelope.Signatures[0].KeyID
	text, err := json.Marshal(b)
	if err == nil {
		err = os.WriteFile(path, append(text, '\n'), 0o666)
	}
	if err != nil {
		return fmt.Errorf("--bundle: %w", err)
	}
	return nil
}

func checkBundlePath(opts Options, streams cli.Streams) error {
	if opts.Bundle == "" {
		return nil
	}
	if opts.KeyEnv != "" {
		return errors.New("--bundle needs --key or --key-env: cosign cannot verify an HMAC")
	}
	if filesInUse(opts, streams).Contains(opts.Bundle) {
		return fmt.Errorf("--bundle: %s is also an input or the output, and would be overwritten", opts.Bundle)
	}
	return nil
}
