package jq

import (
	"io"

	"github.com/itchyny/gojq"
)

// Met gives the part of a failed condition that reads the input, and its value as JSON:
// for .count > 0 that is .count. For a condition of no such form it is the whole input.
func Met(source string, input any) (part, value string) {
	part, found := ".", input
	if parsed, err := gojq.Parse(source); err == nil {
		candidate := subject(parsed, input)
		if query, err := Compile(candidate); err == nil {
			_ = query.Each(input, func(first any) error { // a part that fails leaves the whole input
				part, found = candidate, first
				return io.EOF
			})
		}
	}
	encoded, _ := gojq.Marshal(found) // it encodes whatever a query gives
	return part, string(encoded)
}

func subject(q *gojq.Query, input any) string {
	switch q.Op {
	case gojq.OpAnd:
		if left, err := Compile(q.Left.String()); err == nil {
			if holds, _ := left.Holds(input); holds {
				return subject(q.Right, input)
			}
		}
		return subject(q.Left, input)
	case gojq.OpOr:
		return subject(q.Left, input)
	case gojq.OpEq, gojq.OpNe, gojq.OpGt, gojq.OpLt, gojq.OpGe, gojq.OpLe:
		if t := q.Left.Term; t != nil && (t.Type == gojq.TermTypeString || t.Type == gojq.TermTypeNumber) {
			return q.Right.String()
		}
		return q.Left.String()
	case gojq.OpPipe:
		if q.Right.Op == gojq.OpAnd || q.Right.Op == gojq.OpOr || q.Right.Op == gojq.OpPipe || subject(q.Right, nil) == "." {
			return q.Left.String()
		}
		return q.Left.String() + " | " + subject(q.Right, nil)
	}
	switch {
	case q.Term == nil:
	case q.Term.Type == gojq.TermTypeQuery && len(q.Term.SuffixList) == 0:
		return subject(q.Term.Query, input)
	case q.Term.Type == gojq.TermTypeIndex:
		return q.String()
	}
	return "."
}
