package edit

import (
	"bytes"
	"errors"
	"fmt"

	"mcplumb/pkg/internal/safefile"
)

var errChanged = errors.New("another program changed it meanwhile; run the command again")

// Save writes the changes, unless the file is no longer as it was read. The rules say
// what may not be replaced and how open a new file may be, and need no Path.
func (t *Text) Save(rules safefile.File) error {
	rules.Path, rules.MakeFolder = t.Name, true
	data := t.Bytes()
	err := rules.Update(func(current []byte) ([]byte, error) {
		if !bytes.Equal(current, t.original) {
			return nil, fmt.Errorf("%s was left as it is: %w", t.Name, errChanged)
		}
		return data, nil
	})
	if err == nil {
		t.exists, t.original = true, data
	}
	return err
}

// Retry repeats a function that opens, changes and saves a file, for as long as other writers get there first.
func Retry(edit func() error) (err error) {
	const attempts = 1000
	for range attempts {
		if err = edit(); !errors.Is(err, errChanged) {
			break
		}
	}
	return err
}
