// Package sign is the stage that turns a stream into evidence, and checks it
// later: a DSSE envelope around an in-toto Statement that covers every record.
package sign

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/paths"
	"mcplumb/pkg/internal/stream"
	"mcplumb/pkg/record"
)

// Options are the flags of sign. One of Key, PEMEnv and KeyEnv must be set.
type Options struct {
	// Selection adds the options Where (string), a jq expression that picks
	// servers, and AllowEmpty (bool), which accepts input without a server.
	cli.Selection
	Key           string   `long:"key" value-name:"FILE" description:"An Ed25519 or ECDSA P-256 private key, in PEM or OpenSSH form"`
	PEMEnv        string   `long:"key-env" value-name:"NAME" description:"Take that private key from this environment variable, instead of a file"`
	KeyEnv        string   `long:"sign-key-env" value-name:"NAME" description:"Sign with HMAC-SHA256 under the secret in this environment variable"`
	Subjects      []string `long:"subject" value-name:"FILE" description:"Also vouch for this file, such as a release archive (repeatable)"`
	Release       bool     `long:"release" description:"Record the git commit and tag of the working directory, which must be clean and tagged"`
	AllowDirty    bool     `long:"allow-dirty" description:"Let --release accept uncommitted changes, and record that"`
	AllowUntagged bool     `long:"allow-untagged" description:"Let --release accept a commit without a tag"`
	AllowPartial  bool     `long:"allow-partial" description:"Sign a stream that was filtered or lacks shards, and record that"`
	Bundle        string   `long:"bundle" value-name:"FILE" writes:"true" description:"Also write a Sigstore bundle, which cosign verifies offline"`
	ExitZero      bool     `long:"exit-zero" description:"Exit 0 even when the stream's gate failed"`
	// Files are read in turn. With none, standard input is.
	Files []string
}

// Run passes a stream on and appends its attestation. It returns
// [record.ErrGateFailed] when the stream that it signed failed its gate.
func Run(ctx context.Context, opts Options, stdin io.Reader, stdout, stderr io.Writer) error {
	key, err := keySource{opts.Key, opts.PEMEnv, opts.KeyEnv}.loadSigner()
	if err != nil {
		return err
	}
	streams := cli.Streams{In: stdin, Out: stdout, Err: stderr}
	claim, err := prepare(ctx, opts, streams)
	if err != nil {
		return err
	}
	in, err := stream.NewInput(ctx, "sign", opts.Selection, streams)
	if err != nil {
		return err
	}
	relay := newRelay(in, stdout)
	end, err := relay.pass(opts.Files)
	if err != nil {
		return err
	}
	if end.Partial && !opts.AllowPartial {
		return errors.New("not signed: servers were filtered out, or shards are missing; pass --allow-partial to sign a part")
	}
	claim.cover(relay.digest, relay.contents.predicate(end))
	if err := attest(claim, key, relay, opts.Bundle); err != nil {
		return err
	}
	if relay.contents.gates.Unscored() {
		cli.Say(stderr, "sign", errors.New("the results were not scored, so the evidence holds no pass; run score first"))
	}
	if relay.contents.gates.Failed() && !opts.ExitZero {
		return record.ErrGateFailed
	}
	return nil
}

// prepare does all that needs no input, so that a mistake shows before a long run.
func prepare(ctx context.Context, opts Options, streams cli.Streams) (*statement, error) {
	if err := checkBundlePath(opts, streams); err != nil {
		return nil, err
	}
	claim := &statement{Type: statementType, PredicateType: predicateType}
	for _, path := range opts.Subjects {
		subject, err := describeFile(path)
		if err != nil {
			return nil, err
		}
		claim.Subjects = append(claim.Subjects, subject)
	}
	var err error
	if opts.Release {
		claim.Predicate.Release, err = describeRelease(ctx, opts, filesInUse(opts, streams))
	}
	return claim, err
}

func attest(claim *statement, key signingKey, relay *relay, bundlePath string) error {
	payload, err := json.Marshal(claim)
	if err != nil {
		return err
	}
	envelope, err := seal(payload, key)
	if err != nil {
		return err
	}
	err = relay.write(record.New(record.KindAttestation, record.Attestation{Envelope: envelope}))
	if err != nil || bundlePath == "" {
		return err
	}
	return writeBundle(bundlePath, envelope)
}

// filesInUse are those that sign reads, and the one behind its standard output.
func filesInUse(opts Options, streams cli.Streams) paths.FileSet {
	var files paths.FileSet
	files.Add(slices.Concat(opts.Files, opts.Subjects, []string{opts.Key})...)
	files.AddStream(streams.In)
	files.AddStream(streams.Out)
	return files
}
