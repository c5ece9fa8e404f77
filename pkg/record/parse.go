package record

// Parse reads one record, as [Record.AppendJSON] wrote it. The file and line appear in errors.
func Parse(object []byte, file string, line int) (*Record, error) {
	r := &Record{File: file, Line: line}
	return r, r.parse(object)
}
