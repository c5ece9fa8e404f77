package score

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/jsonc"
	"go.yaml.in/yaml/v3"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

const (
	maxPolicyBytes = 4 << 20
	maxPolicyDepth = 32
)

// document is a YAML or JSON file whose errors name their line.
type document struct {
	path string
	root *yaml.Node
}

func readDocument(path string) (*document, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	saved, err := io.ReadAll(io.LimitReader(file, maxPolicyBytes+1))
	if err != nil {
		return nil, err
	}
	if len(saved) > maxPolicyBytes {
		return nil, fmt.Errorf("%s: a policy is over the limit of %d MiB", path, maxPolicyBytes>>20)
	}
	doc := &document{path: path}
	content, err := text.Decode(saved)
	if err == nil {
		doc.root, err = parseDocument(content)
	}
	if err != nil {
		return nil, doc.reword(err)
	}
	return doc, nil
}

// parseDocument reads JSON by itself, since YAML refuses its comments and some of its escapes.
func parseDocument(content []byte) (*yaml.Node, error) {
	if plain := jsonc.ToJSON(content); !text.NestedDeeper(plain, maxPolicyDepth) && json.Valid(plain) {
		return jsonNode(gjson.ParseBytes(plain), &text.LineCounter{Data: plain}), nil
	}
	var first, second yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(content))
	if err := decoder.Decode(&first); errors.Is(err, io.EOF) {
		return nil, errors.New("the policy is empty")
	} else if err != nil {
		return nil, err
	}
	if err := decoder.Decode(&second); err == nil && second.Content[0].Tag != "!!null" {
		return nil, fmt.Errorf("line %d: a policy is one YAML document", second.Line)
	} else if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	return first.Content[0], nil
}

// jsonNode turns a JSON value into YAML's tree, with the line of each part.
func jsonNode(value gjson.Result, lines *text.LineCounter) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Line: lines.LineAt(value.Index)}
	switch {
	case value.IsObject():
		node.Kind = yaml.MappingNode
	case value.IsArray():
		node.Kind = yaml.SequenceNode
	case value.Type == gjson.String:
		node.Tag, node.Value = "!!str", value.Str
		return node
	default:
		node.Value = value.Raw
		return node
	}
	value.ForEach(func(key, item gjson.Result) bool {
		if node.Kind == yaml.MappingNode {
			node.Content = append(node.Content, jsonNode(key, lines))
		}
		node.Content = append(node.Content, jsonNode(item, lines))
		return true
	})
	return node
}

// decode fills a struct, and refuses keys that it has no field for.
func (d *document) decode(into any) error {
	if d.root.Kind != yaml.MappingNode {
		return d.errorAt(d.root.Line, errors.New("a policy is a mapping with keys such as failOn and suppressions"))
	}
	if err := d.checkShape(d.root, reflect.TypeOf(into).Elem()); err != nil {
		return err
	}
	return d.reword(d.root.Decode(into))
}

// checkShape finds unknown keys and misplaced values, and words them without Go's types.
func (d *document) checkShape(node *yaml.Node, t reflect.Type) error {
	node = cmp.Or(node.Alias, node)
	want, name := yaml.ScalarNode, "text"
	switch kind := t.Kind(); {
	case node.ShortTag() == "!!null" && kind != reflect.Struct, t == reflect.TypeFor[oneOrMore]() && node.Kind == yaml.ScalarNode:
		return nil
	case kind == reflect.Struct, kind == reflect.Map:
		want, name = yaml.MappingNode, "a mapping"
	case kind == reflect.Slice:
		want, name = yaml.SequenceNode, "a list"
	}
	if node.Kind != want {
		return d.errorAt(node.Line, fmt.Errorf("%s is expected here", name))
	}
	if t.Kind() == reflect.Struct {
		return d.checkKeys(node, t)
	}
	for _, child := range node.Content {
		if err := d.checkShape(child, t.Elem()); err != nil {
			return err
		}
	}
	return nil
}

func (d *document) checkKeys(node *yaml.Node, t reflect.Type) error {
	fields := map[string]reflect.Type{}
	for field := range t.Fields() {
		fields[field.Tag.Get("yaml")] = field.Type
	}
	for pair := range slices.Chunk(node.Content, 2) {
		field, known := fields[pair[0].Value]
		if !known {
			return d.errorAt(pair[0].Line, fmt.Errorf("unknown key %.60q; the keys here are %s",
				pair[0].Value, strings.Join(slices.Sorted(maps.Keys(fields)), ", ")))
		}
		if err := d.checkShape(pair[1], field); err != nil {
			return err
		}
	}
	return nil
}

// find follows keys from the root, as far as they lead.
func (d *document) find(keys ...string) *yaml.Node {
	node := d.root
	for _, key := range keys {
		for pair := range slices.Chunk(node.Content, 2) {
			if pair[0].Value == key {
				node = cmp.Or(pair[1].Alias, pair[1])
			}
		}
	}
	return node
}

func (d *document) keyLine(keys ...string) int { return d.find(keys...).Line }

func (d *document) itemLine(key string, index int) int { return d.find(key).Content[index].Line }

func (d *document) errorAt(line int, cause error) error {
	return &record.LineError{File: d.path, Line: line, Cause: cause.Error()}
}

// reword turns the YAML library's "yaml: line 3: cause" into "file:3: cause".
func (d *document) reword(err error) error {
	if err == nil {
		return nil
	}
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	if list, ok := errors.AsType[*yaml.TypeError](err); ok {
		message = list.Errors[0]
	}
	message = strings.Replace(message, "character that cannot start any token", "a character that cannot start a value, such as a tab, ` or @", 1)
	number, cause, _ := strings.Cut(strings.TrimPrefix(message, "line "), ": ")
	if line, err := strconv.Atoi(number); err == nil {
		return d.errorAt(line, errors.New(cause))
	}
	return fmt.Errorf("%s: %s", d.path, message)
}

// oneOrMore is a list that may be written as its only item.
type oneOrMore []string

func (o *oneOrMore) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*o = oneOrMore{node.Value}
		return nil
	}
	return node.Decode((*[]string)(o))
}
