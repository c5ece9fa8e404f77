package sign

import (
	"encoding/json"
	"errors"
	"fmt"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/safefile"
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
		err = safefile.File{Path: path}.WriteBytes(append(text, '\n'))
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
	if err := (safefile.File{Path: opts.Bundle, Inputs: filesInUse(opts, streams)}).Check(); err != nil {
		return fmt.Errorf("--bundle: %w", err)
	}
	return nil
}
