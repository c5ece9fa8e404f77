// Package outputs tells the files that mcplumb wrote from the user's own.
package outputs

import (
	"bytes"
	"crypto/sha256"
	"io"
	"os"
	"strings"

	"golang.org/x/sys/unix"

	"mcplumb/pkg/internal/text"
)

// The streams that --output-dir keeps.
const (
	Plan      = "plan.ndjson"
	Run       = "run.ndjson"
	FailedRun = "run.failed.ndjson"
	Evidence  = "evidence.ndjson"
	// OldEvidence is where a run that signs nothing puts the evidence of an earlier one.
	OldEvidence = "evidence.old.ndjson"
)

// opening matches how a stream or a report begins, in this release and the earlier ones.
var opening = text.Pattern(strings.Join([]string{
	`^\{"v":\d+,"(kind|verdict)":`,
	`^(# )?PLAN(: |  )\d+ (server|package)`,
	`^(# )?(PASS|WARN|FAIL|PLAN ONLY|SKIPPED|UNSCORED|INCOMPLETE)(: |  ).*\b(servers?|packages?|gate|scored)\b`,
	`(?s:^<!doctype html>.*mcplumb report</title>)`,
	`"driver":\{"name":"mcplumb"`,
	`^<\?xml .*\n<testsuites name="mcplumb"`,
	`^::\w+ title=mcplumb::`,
	`^\{"schemaVersion":1,"label":"MCP"`,
	`^!\[MCP: `,
	`^(# HELP )?mcplumb_`,
}, "|"))

// IsForeign reports whether path leads to a regular file whose content is not mcplumb's.
func IsForeign(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return true
	}
	defer file.Close()
	head, err := io.ReadAll(io.LimitReader(file, 2<<10))
	return err != nil || !opening().Match(head) && !isMarked(path)
}

// markAttribute holds the digest of a file whose content has no opening of ours, so that an edit voids the mark.
const markAttribute = "user.mcplumb.digest"

// Mark makes the file count as mcplumb's while it stays as it is, if its file system has extended attributes.
func Mark(path string) {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		_ = unix.Setxattr(path, markAttribute, digest(path), 0)
	}
}

func isMarked(path string) bool {
	mark := make([]byte, sha256.Size)
	_, err := unix.Getxattr(path, markAttribute, mark)
	return err == nil && bytes.Equal(mark, digest(path))
}

// digest is nil for a file that cannot be read.
func digest(path string) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return nil
	}
	return hash.Sum(nil)
}
