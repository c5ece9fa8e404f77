package oauth

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync"

	"mcplumb/pkg/internal/safefile"
	"mcplumb/pkg/internal/text"
)

// tokenFileFormat tells a token file from any other, which must never be replaced.
const tokenFileFormat = "mcplumb-tokens-1"

// Store holds the sign-ins of a run, in a file that stages and runs share, or else in memory.
type Store struct {
	file safefile.File

	mu       sync.Mutex
	sessions []session
	// err is the first failure to read or write the file. From then on the store is in memory.
	err error
}

type sessionKey struct {
	Resource string `json:"resource"`
	Issuer   string `json:"issuer"`
}

// session is one sign-in.
type session struct {
	sessionKey
	registration
	Scope string `json:"scope,omitempty"`
	token
}

type tokenFile struct {
	Format   string    `json:"format"`
	Sessions []session `json:"sessions"`
}

// OpenStore checks that the file can hold tokens, and makes it private. With an empty path there is none.
func OpenStore(path string) (*Store, error) {
	s := &Store{file: safefile.File{Path: path, Mode: 0o600}}
	if path == "" {
		return s, nil
	}
	info, missing := os.Stat(path)
	if missing == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	if s.load(); s.err == nil && missing == nil && info.Mode().Perm() != 0o600 {
		s.err = os.Chmod(path, 0o600)
	}
	return s, cmp.Or(s.err, s.file.Check())
}

// Err is why the file lacks a token that this run got.
func (s *Store) Err() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.err
}

func (s *Store) inFile() bool { return s.file.Path != "" && s.err == nil }

func (s *Store) load() {
	if !s.inFile() {
		return
	}
	data, err := os.ReadFile(s.file.Path)
	if err == nil {
		s.sessions, err = parseTokenFile(s.file.Path, data)
	}
	if !errors.Is(err, fs.ErrNotExist) {
		s.err = err
	}
}

// parseTokenFile's errors never quote the file.
func parseTokenFile(path string, data []byte) ([]session, error) {
	var file tokenFile
	data, err := text.Decode(data)
	if err == nil && len(bytes.TrimSpace(data)) == 0 {
		return nil, nil
	}
	err = cmp.Or(err, json.Unmarshal(data, &file))
	if syntax, broken := errors.AsType[*json.SyntaxError](err); broken && bytes.Contains(data, []byte(tokenFileFormat)) {
		line := 1 + bytes.Count(data[:syntax.Offset], []byte("\n"))
		return nil, fmt.Errorf("%s:%d: not valid JSON; restore the file as mcplumb wrote it, or delete it and sign in again", path, line)
	}
	if err != nil && bytes.Contains(data, []byte(tokenFileFormat)) {
		return nil, fmt.Errorf("%s has a value or a time of the wrong form; restore the file as mcplumb wrote it, or delete it and sign in again", path)
	}
	if file.Format != tokenFileFormat {
		return nil, fmt.Errorf("%s is not a token file that mcplumb wrote; name a new file", path)
	}
	return file.Sessions, nil
}

func (s *Store) index(key sessionKey) int {
	return slices.IndexFunc(s.sessions, func(stored session) bool { return stored.sessionKey == key && stored.Access != "" })
}

func (s *Store) read(key sessionKey) (stored session, found bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.load()
	if i := s.index(key); i >= 0 {
		return s.sessions[i], true
	}
	return stored, false
}

// update keeps other writers out while change runs. change gets the zero session where there is none.
func (s *Store) update(key sessionKey, change func(session) session) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var locked *safefile.Locked
	if s.inFile() {
		if locked, s.err = s.file.Lock(); s.err == nil {
			defer locked.Unlock()
		}
	}
	s.load()
	i := s.index(key)
	if i < 0 {
		i, s.sessions = len(s.sessions), append(s.sessions, session{})
	}
	before := s.sessions[i]
	s.sessions[i] = change(before)
	changed := s.sessions[i] != before
	s.sessions = slices.DeleteFunc(s.sessions, func(stored session) bool { return stored.sessionKey == sessionKey{} })
	if changed && s.inFile() {
		data, err := json.MarshalIndent(tokenFile{tokenFileFormat, s.sessions}, "", "  ")
		if s.err = err; err == nil {
			s.err = locked.Replace(append(data, '\n'))
		}
	}
}
