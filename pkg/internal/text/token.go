package text

import "strings"

// TokenCharacters may form an HTTP token, such as a header's name.
const TokenCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789!#$%&'*+-.^_`|~"

// IsToken reports whether s is an HTTP token.
func IsToken(s string) bool { return s != "" && strings.Trim(s, TokenCharacters) == "" }
