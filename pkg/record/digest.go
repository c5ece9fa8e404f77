package record

import (
	"crypto/sha256"
	"encoding/hex"
)

// Digest is the SHA-256 of data, as records hold it.
func Digest(data []byte) string {
	sum := sha256.Sum256(data)
	return FormatDigest(sum[:])
}

// FormatDigest writes a SHA-256 that is already computed.
func FormatDigest(sum []byte) string { return "sha256:" + hex.EncodeToString(sum) }
