package sign

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"mcplumb/pkg/record"
)

const (
	statementType = "https://in-toto.io/Statement/v1"
	predicateType = "urn:mcplumb:evidence:v1"
	// recordsName names the first subject, which is the stream itself.
	recordsName = "mcplumb-records"
)

// statement is an in-toto Statement.
type statement struct {
	Type          string     `json:"_type"`
	Subjects      []resource `json:"subject"`
	PredicateType string     `json:"predicateType"`
	Predicate     predicate  `json:"predicate"`
}

type resource struct {
	Name   string    `json:"name"`
	Digest digestSet `json:"digest,omitzero"`
}

type digestSet struct {
	SHA256 string `json:"sha256"`
}

type predicate struct {
	Signer  string `json:"signer"`
	Format  int    `json:"format"`
	Records int    `json:"records"`
	Servers int    `json:"servers"`
	Partial bool   `json:"partial"`
	// ExactNumbers covers the digits that RFC 8785 rounds away, where there are any.
	ExactNumbers string          `json:"exactNumbers,omitempty"`
	PlanDigest   string          `json:"planDigest,omitempty"`
	Configs      []resource      `json:"configs,omitempty"`
	Policies     []record.Policy `json:"policies,omitempty"`
	// Verdict is absent unless a gate failed, or a summary covers every server.
	Verdict *outcome `json:"verdict,omitempty"`
	// OldestObservation is absent when nothing was observed, or something has no date.
	OldestObservation time.Time `json:"oldestObservation,omitzero"`
	Release           *release  `json:"release,omitempty"`
}

type outcome struct {
	Status   record.Status `json:"status,omitempty"`
	Gate     record.Status `json:"gate"`
	PlanOnly bool          `json:"planOnly,omitempty"`
	// Judged counts the servers that were not skipped.
	Judged int `json:"judged"`
}

// cover completes the statement with what is known of the stream.
func (s *statement) cover(digest *streamDigest, p predicate) {
	p.Release = s.Predicate.Release
	p.Records, p.ExactNumbers = digest.records, digest.exactNumbers()
	s.Predicate = p
	s.Subjects = append([]resource{digest.subject()}, s.Subjects...)
}

// describeFile leaves out the folders of a file that lies elsewhere: they are the signer's own business.
func describeFile(path string) (resource, error) {
	file, err := os.Open(path)
	if err != nil {
		return resource{}, fmt.Errorf("--subject: %w", err)
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return resource{}, fmt.Errorf("--subject: %w", err)
	}
	name := filepath.Clean(path)
	if !filepath.IsLocal(name) {
		name = filepath.Base(name)
	}
	return resource{Name: name, Digest: digestSet{SHA256: hex.EncodeToString(hash.Sum(nil))}}, nil
}
