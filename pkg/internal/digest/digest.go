// Package digest writes digests in the one form that records use.
package digest

import (
	"crypto/sha256"
	"encoding/hex"
)

// Of is the SHA-256 of data.
func Of(data []byte) string {
	sum := sha256.Sum256(data)
	return Format(sum[:])
}

// Format writes a SHA-256 that is already computed.
func Format(sum []byte) string { return "sha256:" + hex.EncodeToString(sum) }
