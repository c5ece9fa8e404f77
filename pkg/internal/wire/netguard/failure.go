package netguard

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"net"
	"os"
	"strings"
	"syscall"
	"time"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// failure is an error that is already classified. Other errors are never
// quoted, since Go's hold URLs and text from the server.
type failure record.Failure

func (f failure) Error() string { return string(f) }

func classify(err error) record.Failure {
	known, isKnown := errors.AsType[failure](err)
	operation, _ := errors.AsType[*net.OpError](err)
	switch {
	case isKnown:
		return record.Failure(known)
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, os.ErrDeadlineExceeded):
		return record.FailureTimeout
	case errors.Is(err, syscall.ECONNREFUSED):
		return record.FailureRefused
	case operation != nil && operation.Op == "dial" && !errors.Is(err, syscall.ECONNRESET):
		return record.FailureUnreachable
	case operation != nil && operation.Op == "remote error":
		return record.FailureTLS
	// net/http has no error values for the rest.
	case mentions(err, "headers exceeded", "header list larger", "too long", "long trailer", "too many 1xx"):
		return record.FailureTooLarge
	case mentions(err, "malformed", "invalid", "bad content-length", "content-length headers", "bare lf", "protocol_error"):
		return record.FailureNotHTTP
	}
	return record.FailureReset
}

func mentions(err error, phrases ...string) bool {
	return text.ContainsAny(strings.ToLower(err.Error()), phrases...)
}

func classifyHandshake(err error) record.Failure {
	_, plain := errors.AsType[tls.RecordHeaderError](err)
	_, wrongName := errors.AsType[x509.HostnameError](err)
	_, unverified := errors.AsType[*tls.CertificateVerificationError](err)
	invalid, isInvalid := errors.AsType[x509.CertificateInvalidError](err)
	outOfDate := isInvalid && invalid.Reason == x509.Expired
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return record.FailureTimeout
	case plain:
		return record.FailureNotTLS
	case wrongName:
		return record.FailureWrongName
	case outOfDate && time.Now().Before(invalid.Cert.NotBefore):
		return record.FailureNotYetValid
	case outOfDate:
		return record.FailureExpired
	case unverified:
		return record.FailureUntrusted
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, syscall.ECONNRESET), errors.Is(err, syscall.EPIPE):
		return record.FailureReset
	}
	return record.FailureTLS
}
