package toolschema

import (
	"encoding/json"
	"errors"
	"net/url"
	"strings"
	"time"
	"unicode"

	"github.com/dlclark/regexp2"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/text"
)

// The bounds on one validation, since a small schema can ask for exponential work.
const (
	// baseSteps is the number of subschemas that may be applied, beside one for each byte of the value.
	baseSteps         = 20_000
	maxValueBytes     = 4 << 20
	maxCompiledBytes  = 256 << 10
	maxValidationTime = 5 * time.Second
)

// ErrUnchecked says that the schema could not be compiled, or that a bound was reached.
var ErrUnchecked = errors.New("the value could not be validated")

// Mismatch is a place where a value does not meet its schema.
type Mismatch struct {
	// Pointer leads through the schema, so it tells nothing of the value. A key
	// of the server's choosing appears as its position.
	Pointer string
}

func (m *Mismatch) Error() string { return "the value does not meet " + m.Pointer }

// Validate returns nil, a *Mismatch or ErrUnchecked. Formats are asserted, as the TypeScript clients do.
func Validate(schema, value gjson.Result) (err error) {
	// Numbers become floats, as in those clients. Exact ones could have a million digits.
	var document, instance any
	if !Bounded(schema) || len(schema.Raw) > maxCompiledBytes || len(value.Raw) > maxValueBytes ||
		json.Unmarshal([]byte(schema.Raw), &document) != nil || json.Unmarshal([]byte(value.Raw), &instance) != nil {
		return ErrUnchecked
	}
	// The library cannot be cancelled, so the budget stops it with a panic.
	defer func() {
		if recover() != nil {
			err = ErrUnchecked
		}
	}()
	compiler := newCompiler(&budget{steps: baseSteps + len(value.Raw), deadline: time.Now().Add(maxValidationTime)})
	if !validAs(draft2020, schema) {
		compiler.DefaultDraft(jsonschema.Draft7)
	}
	if compiler.AddResource(baseURI, document) != nil {
		return ErrUnchecked
	}
	compiled, err := compiler.Compile(baseURI)
	if err != nil {
		return ErrUnchecked
	}
	if fault, invalid := errors.AsType[*jsonschema.ValidationError](compiled.Validate(instance)); invalid {
		return &Mismatch{byPosition(schema, firstCause(fault))}
	}
	return nil
}

// firstCause goes down to one keyword, the same one on every run. It stops at a
// choice, since no one branch is the cause.
func firstCause(fault *jsonschema.ValidationError) (pointer string) {
	keyword := ""
	if path := fault.ErrorKind.KeywordPath(); len(path) > 0 {
		keyword = "/" + path[0]
	}
	if len(fault.Causes) == 0 || keyword == "/anyOf" || keyword == "/oneOf" {
		location, _ := url.Parse(fault.SchemaURL) // the library made it of a URL
		return location.Fragment + keyword
	}
	for i, cause := range fault.Causes {
		if next := firstCause(cause); i == 0 || next < pointer {
			pointer = next
		}
	}
	return pointer
}

// byPosition rewrites a pointer as far as it leads into the schema.
func byPosition(schema gjson.Result, pointer string) string {
	n := &node{Result: schema}
	refs := newReferences(n)
	for _, step := range strings.Split(pointer, "/")[1:] {
		child := refs.child(n, step)
		if child == nil {
			break
		}
		n = child
	}
	return n.at.Pointer
}

func newCompiler(b *budget) *jsonschema.Compiler {
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // the default one reads files
	compiler.UseRegexpEngine(b.compilePattern)
	compiler.AssertFormat()
	compiler.RegisterFormat(&jsonschema.Format{Name: "date-time", Validate: validateDateTime})
	for _, unknownToClients := range []string{"iri", "iri-reference", "period", "semver"} {
		compiler.RegisterFormat(&jsonschema.Format{Name: unknownToClients, Validate: func(any) error { return nil }})
	}
	compiler.AssertVocabs()
	compiler.RegisterVocabulary(&jsonschema.Vocabulary{
		URL:     baseURI + "/budget",
		Compile: func(*jsonschema.CompilerContext, map[string]any) (jsonschema.SchemaExt, error) { return b, nil },
	})
	return compiler
}

var dateTime = text.Pattern(`^(\d{4}-\d\d-\d\d)[Tt\s]([01]\d|2[0-3]):[0-5]\d:([0-5]\d|60)(\.\d+)?([Zz]|[+-]\d\d(:?\d\d)?)$`)

// validateDateTime also allows a space before the time and a short offset, as the clients do.
func validateDateTime(value any) error {
	text, isString := value.(string)
	if !isString {
		return nil
	}
	parts := dateTime().FindStringSubmatch(text)
	if parts == nil {
		return errors.New("not a date and time with an offset")
	}
	_, err := time.Parse(time.DateOnly, parts[1])
	return err
}

// budget is a keyword of every schema, so that the library calls it at each step.
type budget struct {
	steps    int
	deadline time.Time
}

func (b *budget) Validate(*jsonschema.ValidatorContext, any) {
	b.steps--
	if b.steps < 0 || time.Now().After(b.deadline) {
		panic(ErrUnchecked)
	}
}

var propertyEscape = text.Pattern(`\\[pP]\{[\w=]+\}`)

func (b *budget) compilePattern(source string) (jsonschema.Regexp, error) {
	// regexp2 knows scripts and categories only by their bare, short names.
	source = propertyEscape().ReplaceAllStringFunc(source, func(escape string) string {
		name := escape[max(strings.IndexByte(escape, '='), 2)+1 : len(escape)-1]
		if short := unicode.CategoryAliases[name]; short != "" {
			name = short
		}
		return escape[:3] + name + "}"
	})
	compiled, err := regexp2.Compile(source, regexp2.ECMAScript|regexp2.Unicode)
	return pattern{compiled, b}, err
}

type pattern struct {
	*regexp2.Regexp
	budget *budget
}

func (p pattern) MatchString(s string) bool {
	p.budget.Validate(nil, nil)
	p.MatchTimeout = time.Until(p.budget.deadline)
	matched, err := p.Regexp.MatchString(s)
	if err != nil {
		panic(ErrUnchecked)
	}
	return matched
}
