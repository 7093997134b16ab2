package schema

import (
	"encoding/json"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// maxDepth bounds the nesting of a portable schema, which also ends a reference to itself.
const maxDepth = 8

// maxSchemas bounds the parts of a portable schema, since references can multiply them.
const maxSchemas = 2000

var (
	propertyName = regexp.MustCompile(`^[\w.-]{1,64}$`)
	types        = []string{"string", "number", "integer", "boolean", "array", "object", "null"}
	formats      = []string{"date", "date-time", "time", "email", "uri", "uuid"}

	// portableSyntax is what JavaScript with and without its u flag, RE2, Rust and Python all read alike.
	portableSyntax = regexp.MustCompile(`^(?:` +
		`[^\\\[\]{}]|` + portableEscape + `|\{\d+(?:,\d*)?\}|` +
		`\[\^?-?(?:` + classCharacter + `(?:-` + classCharacter + `)?|\\[dDwWsS])+-?\]` +
		`)*$`)
	unportableGroup = regexp.MustCompile(`\(\?[^:]|&&|~~|\|\|`)
)

const (
	portableEscape = `\\[dDwWsStnr^$\\.*+?()\[\]{}|/]`
	classCharacter = `(?:[^\\\[\]-]|\\[tnr^$\\.*+?()\[\]{}|/-])`
)

// IsPortablePattern reports whether every main client and provider accepts a pattern. Some refuse a whole request over one.
func IsPortablePattern(pattern string) bool {
	if pattern == "" || !portableSyntax.MatchString(pattern) || unportableGroup.MatchString(pattern) {
		return false
	}
	_, err := regexp.Compile(pattern)
	return err == nil
}

// Portable returns as much of a tool's input schema as every main client and provider accepts.
// What it leaves out is still enforced when the tool is called.
func Portable(definition json.RawMessage) *jsonschema.Schema {
	root := new(jsonschema.Schema)
	if json.Unmarshal(definition, root) != nil {
		root = new(jsonschema.Schema)
	}
	c := converter{root: root}
	portable := c.convert(root, 0)
	// The top level must be one plain object, so its alternatives give only their properties.
	top := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}, Required: portable.Required}
	for _, part := range append(slices.Clone(portable.AnyOf), portable) {
		maps.Copy(top.Properties, part.Properties)
	}
	count := len(top.Properties)
	maps.DeleteFunc(top.Properties, func(name string, _ *jsonschema.Schema) bool { return !propertyName.MatchString(name) })
	top.Required = slices.DeleteFunc(top.Required, func(name string) bool { return top.Properties[name] == nil })
	if len(top.Properties) == count && portable.AnyOf == nil {
		top.AdditionalProperties = portable.AdditionalProperties
	}
	top.PropertyOrder = WrittenOrder(definition, top.Properties)
	return top
}

// WrittenOrder keeps a form's fields in the page's order, which decoding loses.
func WrittenOrder(definition json.RawMessage, properties map[string]*jsonschema.Schema) []string {
	var written struct{ Properties json.RawMessage }
	_ = json.Unmarshal(definition, &written) // without it, the order is the alphabet's
	var order []string
	members := json.NewDecoder(strings.NewReader(string(written.Properties)))
	_, err := members.Token()
	for err == nil && members.More() {
		key, _ := members.Token() // Decode meets the same error
		err = members.Decode(new(json.RawMessage))
		if name, _ := key.(string); properties[name] != nil && !slices.Contains(order, name) {
			order = append(order, name)
		}
	}
	return order
}

type converter struct {
	root  *jsonschema.Schema
	count int
}

func (c *converter) convert(s *jsonschema.Schema, depth int) *jsonschema.Schema {
	c.count++
	if s == nil || depth > maxDepth || c.count > maxSchemas {
		return &jsonschema.Schema{Description: "Any value."}
	}
	if s.Ref != "" {
		return c.convert(c.target(s.Ref), depth+1)
	}
	out := portableKeywords(s)
	for _, alternative := range slices.Concat(s.AnyOf, s.OneOf, s.AllOf) {
		out.AnyOf = append(out.AnyOf, c.convert(alternative, depth+1))
	}
	if out.Type == "array" || slices.Contains(out.Types, "array") {
		out.Items = c.convert(s.Items, depth+1)
	}
	if s.Properties != nil {
		out.Properties = map[string]*jsonschema.Schema{}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		out.Properties[name] = c.convert(s.Properties[name], depth+1)
		if slices.Contains(s.Required, name) {
			out.Required = append(out.Required, name)
		}
	}
	if extra := s.AdditionalProperties; extra != nil && s.PatternProperties == nil {
		out.AdditionalProperties = c.convert(extra, depth+1)
		if isFalse(extra) {
			out.AdditionalProperties = extra
		}
	}
	// The library would write an empty schema as true, which most providers refuse.
	if text, _ := json.Marshal(out); string(text) == "true" {
		out.Description = "Any value."
	}
	return out
}

func isFalse(s *jsonschema.Schema) bool {
	text, _ := json.Marshal(s) // one that fails is not false
	return string(text) == "false"
}

func (c *converter) target(ref string) *jsonschema.Schema {
	if name, ok := strings.CutPrefix(ref, "#/$defs/"); ok {
		return c.root.Defs[name]
	}
	return c.root.Definitions[strings.TrimPrefix(ref, "#/definitions/")]
}

// portableKeywords copies the keywords that hold no further schema.
func portableKeywords(s *jsonschema.Schema) *jsonschema.Schema {
	out := &jsonschema.Schema{
		Description: s.Description, Default: s.Default,
		Minimum: s.Minimum, Maximum: s.Maximum, MinLength: s.MinLength, MaxLength: s.MaxLength, MinItems: s.MinItems, MaxItems: s.MaxItems,
	}
	isUnknown := func(name string) bool { return !slices.Contains(types, name) }
	if !isUnknown(s.Type) {
		out.Type = s.Type
	}
	if len(s.Types) > 0 && !slices.ContainsFunc(s.Types, isUnknown) {
		out.Types = s.Types
	}
	if slices.Contains(formats, s.Format) {
		out.Format = s.Format
	}
	if IsPortablePattern(s.Pattern) {
		out.Pattern = s.Pattern
	}
	// Clients check a fraction in floating point, and so refuse 19.99 as no multiple of 0.01.
	if step := s.MultipleOf; step != nil && *step >= 1 && *step == math.Trunc(*step) {
		out.MultipleOf = step
	}
	values := s.Enum
	if s.Const != nil {
		values = []any{*s.Const}
	}
	// Gemini refuses an empty choice.
	if len(values) > 0 && !slices.Contains(values, any("")) {
		out.Enum = values
	}
	return out
}
