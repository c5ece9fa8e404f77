//go:build !linux

package trial

import (
	"errors"
	"net"

	"mcplumb/pkg/internal/wire/stdio"
)

// Only Linux has network namespaces.
func isolates() bool { return false }

func startIsolated(prepare) (*stdio.Child, net.Listener, error) {
	return nil, nil, errors.ErrUnsupported
}

func enclose([]string) error { return errors.ErrUnsupported }

func inside([]string) error { return errors.ErrUnsupported }
