package sign

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/stream"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/record"
)

// VerifyOptions are the flags of sign verify. One of Key, PEMEnv and KeyEnv must be set.
type VerifyOptions struct {
	Key             string   `long:"key" value-name:"FILE" description:"The signer's public key, in PEM or OpenSSH form"`
	PEMEnv          string   `long:"key-env" value-name:"NAME" description:"Take that public key from this environment variable, instead of a file"`
	KeyEnv          string   `long:"sign-key-env" value-name:"NAME" description:"The environment variable that holds the HMAC secret"`
	RequirePass     bool     `long:"require-pass" description:"Demand that servers were checked and the gate passed; a plan-only run does not do"`
	RequireCoverage bool     `long:"require-coverage" description:"Demand that no check that applies was left out, such as the stream or what lies behind a sign-in"`
	RequireWhole    bool     `long:"require-whole" description:"Demand that no server was filtered out and no shard is missing"`
	MaxAge          string   `long:"max-age" value-name:"AGE" description:"Demand that the oldest observation is at most this old, such as 90m, 12h or 7d"`
	Subjects        []string `long:"subject" value-name:"FILE" description:"Demand that this file is one that was signed, and unchanged (repeatable)"`
	// Files are verified one by one. With none, standard input is.
	Files []string
}

// Verify checks evidence, and describes on stdout what passed. The error names
// each check that failed, and then matches [record.ErrGateFailed]; any other
// error means that the checks could not be made.
func Verify(ctx context.Context, opts VerifyOptions, stdin io.Reader, stdout, stderr io.Writer) error {
	key, err := keySource{opts.Key, opts.PEMEnv, opts.KeyEnv}.load()
	if err != nil {
		return err
	}
	demands, err := newDemands(opts)
	if err != nil {
		return err
	}
	streams := cli.Streams{In: stdin, Out: stdout, Err: stderr}
	var failures []error
	for _, file := range stream.FilesOrStdin(opts.Files) {
		name := stream.DisplayName(file)
		signed, err := readEvidence(ctx, file, streams, opts.RequireCoverage)
		if err != nil {
			return fmt.Errorf("%s: not verified: %w", name, err)
		}
		claim, faults := signed.check(key, demands)
		for _, fault := range faults {
			failures = append(failures, failedCheck(name+": "+fault))
		}
		if len(faults) > 0 {
			continue
		}
		if _, err := fmt.Fprintln(stdout, text.Plain(name+": verified: "+claim.Predicate.describe())); err != nil {
			return err
		}
	}
	return errors.Join(failures...)
}

// failedCheck gives exit code 1 under its own words.
type failedCheck string

func (f failedCheck) Error() string { return string(f) }
func (failedCheck) Unwrap() error   { return record.ErrGateFailed }

// evidence is a stream as far as its first attestation.
type evidence struct {
	digest      *streamDigest
	attestation *record.Record
	// gaps come from the signed records, so that older evidence can be judged too.
	gaps []record.Gap
	// fault is the first thing that sign would never have written.
	fault error
}

func readEvidence(ctx context.Context, file string, streams cli.Streams, withGaps bool) (*evidence, error) {
	in, err := stream.NewInput(ctx, "sign verify", cli.Selection{AllowEmpty: true}, streams)
	if err != nil {
		return nil, err
	}
	e := &evidence{digest: newStreamDigest()}
	in.Observe = e.observe
	for r := range in.Records([]string{file}) {
		if withGaps && r.Kind == record.KindServer {
			if err := e.addGaps(r); err != nil {
				in.Complain(err)
			}
		}
	}
	_, err = in.Finish()
	return e, err
}

func (e *evidence) addGaps(r *record.Record) error {
	server, err := r.Server()
	if err != nil {
		return err
	}
	for _, gap := range verdict.StoredGaps(server) {
		if !slices.Contains(e.gaps, gap) {
			e.gaps = append(e.gaps, gap)
		}
	}
	return nil
}

func (e *evidence) observe(r *record.Record) {
	switch {
	case e.fault != nil:
	case e.attestation != nil:
		e.fault = fmt.Errorf("line %d: a record follows the attestation", r.Line)
	case r.Kind == record.KindAttestation:
		e.attestation = r
	default:
		e.fault = e.digest.add(r)
	}
}

// check returns the checks that failed. Nothing else is asked of a statement that is not authentic.
func (e *evidence) check(key verifyingKey, demands *demands) (*statement, []string) {
	claim, err := e.authenticate(key)
	if err != nil {
		return nil, []string{"signature: " + err.Error()}
	}
	return claim, demands.unmetBy(claim, e.gaps)
}

func (e *evidence) authenticate(key verifyingKey) (*statement, error) {
	switch {
	case e.fault != nil:
		return nil, e.fault
	case e.attestation == nil:
		return nil, errors.New("the stream has no attestation record")
	}
	claim, err := unseal(e.attestation, key)
	switch {
	case err != nil:
		return nil, err
	case claim.Predicate.Records != e.digest.records:
		return nil, fmt.Errorf("the stream has %d records, and %d were signed", e.digest.records, claim.Predicate.Records)
	case claim.Subjects[0] != e.digest.subject() || claim.Predicate.ExactNumbers != e.digest.exactNumbers():
		return nil, errors.New("the records were changed after they were signed")
	}
	return claim, nil
}

func (p *predicate) describe() string {
	facts := []string{fmt.Sprintf("servers %d", p.Servers)}
	switch {
	case p.Verdict == nil:
		facts = append(facts, "no verdict")
	case p.Verdict.PlanOnly:
		facts = append(facts, "gate "+string(p.Verdict.Gate)+" on the plan only")
	default:
		facts = append(facts, "gate "+string(p.Verdict.Gate))
	}
	if p.Partial {
		facts = append(facts, "partial")
	}
	if !p.OldestObservation.IsZero() {
		facts = append(facts, "observed "+p.OldestObservation.Format(time.RFC3339))
	}
	if p.Release != nil {
		facts = append(facts, strings.Join(append([]string{"commit", p.Release.Commit}, p.Release.Tags...), " "))
		if p.Release.Dirty {
			facts = append(facts, "dirty tree")
		}
	}
	return strings.Join(facts, ", ")
}
