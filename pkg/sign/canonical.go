package sign

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"mcplumb/pkg/record"
)

// streamDigest hashes records in RFC 8785 form, one a line.
//
// That form rounds each number to a float64, so 9007199254740993 could be
// edited to ...992 unnoticed. A record that holds such a number also goes into
// a second hash, with the number spelled out.
type streamDigest struct {
	records   int
	canonical hash.Hash
	exact     hash.Hash // nil while no number was rounded
	buffer    []byte
}

func newStreamDigest() *streamDigest { return &streamDigest{canonical: sha256.New()} }

func (d *streamDigest) add(r *record.Record) error {
	d.records++
	canonical, exact, err := canonicalize(r.AppendJSON(d.buffer[:0]))
	if err != nil {
		cause := "the " + string(r.Kind) + " record has no canonical form: " + err.Error()
		if r.File == "" {
			return errors.New(cause)
		}
		return &record.LineError{File: r.File, Line: r.Line, Cause: cause}
	}
	d.buffer = append(canonical, '\n')
	d.canonical.Write(d.buffer)
	if exact != nil {
		if d.exact == nil {
			d.exact = sha256.New()
		}
		fmt.Fprintf(d.exact, "%d %s\n", d.records, exact)
	}
	return nil
}

func (d *streamDigest) subject() resource {
	return resource{Name: recordsName, Digest: digestSet{SHA256: hex.EncodeToString(d.canonical.Sum(nil))}}
}

func (d *streamDigest) exactNumbers() string {
	if d.exact == nil {
		return ""
	}
	return record.FormatDigest(d.exact.Sum(nil))
}

// canonicalize rewrites text in place. It fails on a repeated key or half a surrogate pair, which readers
// take in different ways. exact is nil unless a number was rounded.
func canonicalize(text jsontext.Value) (canonical, exact jsontext.Value, err error) {
	exact = quoteRoundedNumbers(text)
	err = text.Canonicalize()
	if err == nil && exact != nil {
		err = exact.Canonicalize()
	}
	return text, exact, err
}

// quoteRoundedNumbers turns the numbers of valid JSON whose value RFC 8785
// would change into strings. It returns nil when there is none.
func quoteRoundedNumbers(text []byte) []byte {
	var quoted []byte
	copied := 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			for i++; text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case c == '-' || '0' <= c && c <= '9':
			end := len(text) - len(bytes.TrimLeft(text[i:], "+-.0123456789eE"))
			if literal := text[i:end]; isRounded(literal) {
				quoted = strconv.AppendQuote(append(quoted, text[copied:i]...), normalNumber(string(literal)))
				copied = end
			}
			i = end - 1
		}
	}
	if quoted == nil {
		return nil
	}
	return append(quoted, text[copied:]...)
}

func isRounded(literal []byte) bool {
	const exactDigits = 15 // a float64 keeps any decimal number of this length
	if len(literal) <= exactDigits && !bytes.ContainsAny(literal, "eE") {
		return false
	}
	rounded, _ := strconv.ParseFloat(string(literal), 64) // an overflow gives Inf, which differs
	return normalNumber(string(literal)) != normalNumber(strconv.FormatFloat(rounded, 'e', -1, 64))
}

// normalNumber gives every spelling of one decimal value the same text: its
// significant digits and an exponent.
func normalNumber(literal string) string {
	unsigned, negative := strings.CutPrefix(strings.ToLower(literal), "-")
	mantissa, power, hasPower := strings.Cut(unsigned, "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	padded := strings.TrimLeft(whole+fraction, "0")
	digits := strings.TrimRight(padded, "0")
	if digits == "" {
		return "0"
	}
	exponent, err := strconv.ParseInt(power, 10, 32)
	if hasPower && err != nil {
		return literal
	}
	exponent += int64(len(padded) - len(digits) - len(fraction))
	if negative {
		digits = "-" + digits
	}
	return digits + "e" + strconv.FormatInt(exponent, 10)
}
