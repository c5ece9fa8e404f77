package planning

import (
	"bytes"
	"encoding/json"

	"mcplumb/pkg/internal/template"
	"mcplumb/pkg/record"
)

// FillCall copies a call, with fill applied to each template in it: a resource's URI, and the strings of the arguments and answers.
func FillCall(call record.PlannedCall, fill func(template string) string) record.PlannedCall {
	for _, object := range []*json.RawMessage{&call.Arguments, &call.Answers} {
		var value any
		decoder := json.NewDecoder(bytes.NewReader(*object))
		decoder.UseNumber()
		if decoder.Decode(&value) == nil {
			*object, _ = json.Marshal(fillStrings(value, fill)) // what was just decoded encodes
		}
	}
	call.Resource = fill(call.Resource)
	return call
}

func fillStrings(value any, fill func(string) string) any {
	switch value := value.(type) {
	case string:
		return fill(value)
	case []any:
		for i := range value {
			value[i] = fillStrings(value[i], fill)
		}
	case map[string]any:
		for key := range value {
			value[key] = fillStrings(value[key], fill)
		}
	}
	return value
}

// CallReferences lists the references in a plan's calls, in no fixed order.
func CallReferences(p *record.Plan) (references []template.Part) {
	for _, call := range p.Calls {
		FillCall(call, func(value string) string {
			return template.Expand(value, func(reference template.Part) string {
				references = append(references, reference)
				return ""
			})
		})
	}
	return references
}
