package schema

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"webmcpd/synth/result"
)

// Validate holds a value to a schema. It lets by what it cannot judge, since a page's schema may be of any draft.
func Validate(s *jsonschema.Schema, value any) error {
	resolved, err := s.Resolve(nil)
	if err != nil {
		return nil //nolint:nilerr // see above
	}
	return resolved.Validate(value)
}

// Check holds arguments to an Object, and names the parameter at fault. Null counts as left out.
// What is inside a list or an object, and the parameters in skip, are for the tool to check, which can say more.
func Check(object *jsonschema.Schema, args map[string]any, skip ...string) error {
	top, given := Object(), maps.Clone(args)
	for _, name := range object.PropertyOrder {
		property := Optional(name, &jsonschema.Schema{})
		if !slices.Contains(skip, name) {
			*property.Schema = *object.Properties[name]
			property.Schema.Items, property.Schema.Required = nil, nil
			property.Schema.Properties, property.Schema.AdditionalProperties = nil, nil
			property.Required = slices.Contains(object.Required, name)
		}
		Add(top, property)
		if given[name] == nil {
			delete(given, name)
		}
	}
	if err := Validate(top, given); err != nil {
		return explain(top, given, err)
	}
	return nil
}

// explain finds the parameter that the library's error is about.
func explain(object *jsonschema.Schema, args map[string]any, cause error) error {
	for _, name := range slices.Sorted(maps.Keys(args)) {
		property := object.Properties[name]
		if property == nil {
			return Invalid(name, "there is no such parameter").With("options", object.PropertyOrder)
		}
		if err := Validate(property, args[name]); err != nil {
			return Invalid(name, problemWith(property, args[name], err))
		}
	}
	for _, name := range object.Required {
		if args[name] == nil {
			return Invalid(name, "is required")
		}
	}
	return cause
}

func problemWith(s *jsonschema.Schema, value any, cause error) string {
	if Validate(&jsonschema.Schema{Type: s.Type, Types: s.Types}, value) != nil {
		return "must be of type " + s.Type + strings.Join(s.Types, " or ")
	}
	if s.Enum == nil {
		return strings.TrimPrefix(cause.Error(), "validating root: ")
	}
	return "must be one of " + strings.Join(Choices(s), ", ")
}

// Choices returns the values that a schema allows, as text.
func Choices(s *jsonschema.Schema) (choices []string) {
	for _, choice := range s.Enum {
		choices = append(choices, fmt.Sprint(choice))
	}
	return choices
}

// Invalid says what is wrong with one parameter.
func Invalid(name, problem string) *result.Failure {
	return result.Fail(result.Invalid, "%s: %s.", name, problem).With("field", name)
}
