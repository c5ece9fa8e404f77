package text

// ScanNesting follows the brackets of JSON text, starting at the given depth.
// It stops behind the bracket that brings the depth to zero or over limit, and
// returns the length scanned and the depth there. Recursive parsers are only
// safe once this has bounded the depth.
func ScanNesting(json []byte, depth, limit int) (length, depthAtEnd int) {
	for i := 0; i < len(json); i++ {
		switch json[i] {
		case '"':
			for i++; i < len(json) && json[i] != '"'; i++ {
				if json[i] == '\\' {
					i++
				}
			}
		case '{', '[':
			if depth++; depth > limit {
				return i + 1, depth
			}
		case '}', ']':
			if depth--; depth <= 0 {
				return i + 1, 0
			}
		}
	}
	return len(json), depth
}

// NestedDeeper reports whether the first JSON value in json nests deeper than limit.
func NestedDeeper(json []byte, limit int) bool {
	_, depth := ScanNesting(json, 0, limit)
	return depth > limit
}
