package toolschema

import (
	"cmp"
	"encoding/json"
	"errors"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/dlclark/regexp2"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/text"
)

// The bounds on one validation, since a small schema can ask for exponential work.
const (
	// baseSteps is the number of subschemas that may be applied, beside two for each byte of the value.
	baseSteps         = 40_000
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

// Validate returns nil, a *Mismatch or ErrUnchecked. It follows the TypeScript 1.x client, which reads
// every schema as draft 7, or under ownDraft the 2.x client, which reads it in the draft that it declares.
func Validate(schema, value gjson.Result, ownDraft bool) (err error) {
	// Numbers become floats, as in those clients. Exact ones could have a million digits.
	var instance any
	if !Bounded(schema) || len(schema.Raw) > maxCompiledBytes || len(value.Raw) > maxValueBytes || json.Unmarshal([]byte(value.Raw), &instance) != nil {
		return ErrUnchecked
	}
	// The library cannot be cancelled, so the budget stops it with a panic.
	defer func() {
		if recover() != nil {
			err = ErrUnchecked
		}
	}()
	draft := draft7
	if declared, known := dialectOf(schema.Get(`\$schema`).Str); ownDraft && known {
		draft = max(declared, draft7)
	} else if ownDraft {
		draft = draft2020
	}
	compiler := newCompiler(draft, &budget{steps: baseSteps + 2*len(value.Raw), deadline: time.Now().Add(maxValidationTime)})
	document, nodes, ok := translate(schema, draft, compiler)
	if !ok || compiler.AddResource(baseURI, document) != nil {
		return ErrUnchecked
	}
	compiled, err := compiler.Compile(baseURI)
	if err != nil {
		return ErrUnchecked
	}
	if fault, invalid := errors.AsType[*jsonschema.ValidationError](compiled.Validate(instance)); invalid {
		return &Mismatch{firstCause(fault, nodes)}
	}
	return nil
}

var newerKeyword = text.Pattern(`"(?:prefixItems|unevaluated(?:Items|Properties)|dependent(?:Required|Schemas)|m(?:in|ax)Contains)"`)

// DependsOnDraft reports whether a schema may have a keyword that draft 7 passes over.
func DependsOnDraft(schema gjson.Result) bool { return newerKeyword().MatchString(schema.Raw) }

// firstCause goes down to one keyword, the same one on every run. It stops at a
// choice, since no one branch is the cause.
func firstCause(fault *jsonschema.ValidationError, nodes []*node) (pointer string) {
	// The location is #/$defs/INDEX, and goes on with a keyword where that holds the schema false.
	_, location, _ := strings.Cut(fault.SchemaURL, "#/$defs/")
	steps := append(strings.Split(location, "/"), fault.ErrorKind.KeywordPath()...)
	if format, isFormat := fault.ErrorKind.(*kind.Format); isFormat {
		steps[1] = format.Err.Error()
	}
	if len(fault.Causes) == 0 || len(steps) > 1 && (steps[1] == "anyOf" || steps[1] == "oneOf") {
		index, _ := strconv.Atoi(steps[0])
		if len(steps) == 1 {
			return nodes[index].at.Pointer
		}
		return nodes[index].at.At(steps[1]).Pointer
	}
	for i, cause := range fault.Causes {
		if next := firstCause(cause, nodes); i == 0 || next < pointer {
			pointer = next
		}
	}
	return pointer
}

func newCompiler(draft dialect, b *budget) *jsonschema.Compiler {
	compiler := jsonschema.NewCompiler()
	if draft < draft2020 {
		compiler.DefaultDraft(jsonschema.Draft2019) // which, like Ajv, reads the keywords beside a $ref
	}
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // the default one reads files
	compiler.UseRegexpEngine(b.compilePattern)
	compiler.AssertFormat()
	compiler.AssertVocabs()
	compiler.RegisterVocabulary(&jsonschema.Vocabulary{
		URL:     baseURI + "/budget",
		Compile: func(*jsonschema.CompilerContext, map[string]any) (jsonschema.SchemaExt, error) { return b, nil },
	})
	return compiler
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
	if tokens, valid := tokenize(patternToken(), source); valid {
		for i, token := range tokens {
			tokens[i] = cmp.Or(asInECMAScript(token), token)
		}
		source = strings.Join(tokens, "")
	}
	compiled, err := regexp2.Compile(source, regexp2.ECMAScript|regexp2.Unicode)
	return pattern{compiled, b}, err
}

// asInECMAScript spells out the tokens that regexp2 reads differently.
func asInECMAScript(token string) string {
	switch token {
	case ".":
		return `[^\n\r\u2028\u2029]`
	case `\b`:
		return `(?:(?<=\w)(?!\w)|(?<!\w)(?=\w))`
	case `\B`:
		return `(?:(?<=\w)(?=\w)|(?<!\w)(?!\w))`
	}
	return ""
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
