package spec

import "mcplumb/pkg/record"

// SignInRequests bounds what one stage sends in order to get a machine's token:
// half of it to the server and its metadata, and half to the issuer.
const SignInRequests = 48

// LoginRequests bounds what one stage sends for a person's sign-in.
func LoginRequests(level record.Level) int {
	if level.Includes(record.LevelFull) {
		return 192
	}
	return 64
}

// The resource of a token that a server must refuse, and a redirect address that an issuer must.
// RFC 2606 keeps .invalid from ever being a real site.
const (
	ForeignResource = "https://mcplumb.invalid/mcp"
	UnknownRedirect = "https://mcplumb.invalid/callback"
)

// MaxIssuers is how many of a server's authorization servers are read.
const MaxIssuers = 4
