package spec

// SignInRequests bounds what one stage sends in order to get a server's token:
// half of it to the server and its metadata, and half to the issuer.
const SignInRequests = 48

// ForeignResource is the resource of the token that a server must refuse.
// RFC 2606 keeps .invalid from ever being a real site.
const ForeignResource = "https://mcplumb.invalid/mcp"
