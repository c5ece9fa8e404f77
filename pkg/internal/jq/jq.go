// Package jq runs the user's expressions.
package jq

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/itchyny/gojq"
)

// timeout bounds one evaluation, since jq can loop for ever.
const timeout = 10 * time.Second

// Query is a compiled expression. It sees neither the environment nor files.
type Query struct{ code *gojq.Code }

// Compile parses source once.
func Compile(source string) (*Query, error) {
	parsed, err := gojq.Parse(source)
	if err != nil {
		return nil, err
	}
	code, err := gojq.Compile(parsed)
	if err != nil {
		return nil, err
	}
	return &Query{code}, nil
}

// Decode turns JSON text into the only types that a Query accepts.
func Decode(text []byte) (value any, err error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err = decoder.Decode(&value)
	return value, err
}

// Each passes every result to yield.
func (q *Query) Each(input any, yield func(result any) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	for results := q.code.RunWithContext(ctx, input); ; {
		result, more := results.Next()
		if !more {
			return nil
		}
		if err, failed := result.(error); errors.Is(err, context.DeadlineExceeded) {
			return fmt.Errorf("no result within %v", timeout)
		} else if failed {
			return err
		}
		if err := yield(result); err != nil {
			return err
		}
	}
}

// Selects reports whether jq's select would keep the input.
func (q *Query) Selects(input any) (selected bool, err error) {
	err = q.Each(input, func(result any) error {
		selected = selected || result != nil && result != false
		return nil
	})
	return selected, err
}

// Holds reports whether every result is true. Anything but booleans is an
// error, so that a misspelt member cannot open a gate.
func (q *Query) Holds(input any) (bool, error) {
	results, holds := 0, true
	err := q.Each(input, func(result any) error {
		truth, ok := result.(bool)
		if !ok {
			return fmt.Errorf("the result is %s, not a boolean", gojq.TypeOf(result))
		}
		results, holds = results+1, holds && truth
		return nil
	})
	if err == nil && results == 0 {
		err = errors.New("there is no result, and a boolean is needed")
	}
	return holds && err == nil, err
}
