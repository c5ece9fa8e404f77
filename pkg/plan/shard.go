package plan

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"

	"mcplumb/pkg/internal/stream"
)

// shard is one of several parts of a plan. The zero value is the whole.
type shard struct{ number, of int }

func parseShard(flag string) (shard, error) {
	if flag == "" {
		return shard{}, nil
	}
	first, second, _ := strings.Cut(flag, "/")
	number, _ := strconv.Atoi(first)
	of, _ := strconv.Atoi(second)
	if number < 1 || number > of || of > stream.MaxServers {
		return shard{}, fmt.Errorf("--shard must be I/N, with I from 1 to N, and N at most %d", stream.MaxServers)
	}
	return shard{number, of}, nil
}

// holds hashes only the identity, so that a server stays in its shard when others are added or removed.
func (s shard) holds(identity ...string) bool {
	if s.of == 0 {
		return true
	}
	sum := sha256.Sum256([]byte(strings.Join(identity, "\x00")))
	return binary.BigEndian.Uint64(sum[:])%uint64(s.of) == uint64(s.number-1)
}
