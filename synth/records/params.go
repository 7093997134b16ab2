package records

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/google/jsonschema-go/jsonschema"

	"webmcpd/policy"
	"webmcpd/synth/result"
	"webmcpd/synth/schema"
)

const (
	cursor       = "cursor"
	longestValue = 1000 // bytes
)

// Schema returns the JSON Schema of a read tool's input.
func Schema(tool *policy.Tool) *jsonschema.Schema {
	input := schema.Object()
	for _, name := range slices.Sorted(maps.Keys(tool.Params)) {
		schema.Add(input, schema.Property{Name: name, Schema: Property(tool.Params[name]), Required: isRequired(tool, name)})
	}
	schema.Add(input, schema.Optional(cursor, schema.Text()))
	slices.Sort(input.PropertyOrder)
	return input
}

// Property returns the schema of a parameter. Loading the policy has checked its choices and default against its type.
func Property(p policy.Param) *jsonschema.Schema {
	property := schema.Of(string(cmp.Or(p.Type, policy.String)), p.Description)
	chosen := property
	if p.Type == policy.Array {
		chosen = schema.Text()
		property.Items = chosen
	}
	for _, choice := range p.Enum {
		typed, _ := p.Typed(choice)
		chosen.Enum = append(chosen.Enum, typed)
	}
	if p.Default != "" {
		typed, _ := p.Typed(p.Default)
		if p.Type == policy.Array {
			typed = []any{typed}
		}
		property.Default = result.JSON(typed)
	}
	return property
}

// isRequired is also true of a parameter without which the path would have a hole.
func isRequired(tool *policy.Tool, name string) bool {
	path, _, _ := strings.Cut(tool.Read.URL, "?")
	p := tool.Params[name]
	return p.Default == "" && (p.Required || strings.Contains(path, "{"+name+"}"))
}

// arguments checks a call, and returns as text each value that was given or has a default.
func arguments(tool *policy.Tool, args map[string]any) (map[string]string, error) {
	names := slices.Sorted(maps.Keys(tool.Params))
	for _, name := range slices.Sorted(maps.Keys(args)) {
		if _, known := tool.Params[name]; !known && name != cursor {
			return nil, fmt.Errorf("there is no parameter %.40q; this tool takes %s", name, strings.Join(append(names, cursor), ", "))
		}
	}
	values := map[string]string{}
	for _, name := range names {
		text, err := argument(tool.Params[name], args[name])
		switch {
		case err != nil:
			return nil, fmt.Errorf("%q %w", name, err)
		case text != "":
			values[name] = text
		case isRequired(tool, name):
			return nil, fmt.Errorf("%q is required", name)
		}
	}
	return values, nil
}

// argument accepts "3" for 3 and the reverse, since agents mix them up and the meaning is plain.
func argument(p policy.Param, given any) (string, error) {
	var text string
	switch given.(type) {
	case nil:
	case string, bool, int, float64, json.Number:
		text = strings.TrimSpace(Format(given))
	default:
		return "", errors.New("must be a single value, not a list or an object")
	}
	if text == "" {
		text = p.Default
	}
	switch {
	case text == "":
		return "", nil
	case len(text) > longestValue:
		return "", fmt.Errorf("must be at most %d bytes long", longestValue)
	case strings.ContainsFunc(text, unicode.IsControl):
		return "", errors.New("must be one line of text")
	}
	typed, err := p.Typed(text)
	return Format(typed), err
}

// Format writes an argument as text, and a number without an exponent.
func Format(value any) string {
	if number, ok := value.(float64); ok {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}
