package act

import "bytes"

// minBlottedBytes is longer than the words that JSON and MCP are made of, such as "true" and "object".
const minBlottedBytes = 8

// Blot is Mask for bytes that another program is to parse. It overwrites each
// credential with as many letters and digits, so that lengths and syntax hold.
func (t *Target) Blot(data []byte) []byte {
	blotted := bytes.Clone(data)
	for _, form := range t.sent.formsFor(string(data)) {
		for from := 0; len(form) >= minBlottedBytes; from++ {
			at := bytes.Index(data[from:], []byte(form))
			if at < 0 {
				break
			}
			from += at
			for i, c := range []byte(form) {
				if blotted[from+i] = 'x'; '0' <= c && c <= '9' {
					blotted[from+i] = '1'
				}
			}
		}
	}
	return blotted
}
