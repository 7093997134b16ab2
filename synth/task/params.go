package task

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"webmcpd/policy"
	"webmcpd/synth/records"
	"webmcpd/synth/schema"
)

// Schema returns the JSON Schema of a task tool's input, with the required parameters first.
func Schema(tool *policy.Tool) *jsonschema.Schema {
	input := schema.Object()
	for _, required := range []bool{true, false} {
		for _, name := range slices.Sorted(maps.Keys(tool.Params)) {
			if p := tool.Params[name]; isRequired(p) == required {
				schema.Add(input, schema.Property{Name: name, Schema: records.Property(p), Required: required})
			}
		}
	}
	return input
}

func isRequired(p policy.Param) bool { return p.Required && p.Default == "" }

// valuesOf checks a call, and returns each value that was given or has a default.
func valuesOf(tool *policy.Tool, args map[string]any) (map[string]any, error) {
	names := slices.Sorted(maps.Keys(tool.Params))
	for _, name := range slices.Sorted(maps.Keys(args)) {
		if !slices.Contains(names, name) {
			return nil, schema.Invalid(name, "there is no such parameter").With("options", names)
		}
	}
	values := map[string]any{}
	for _, name := range names {
		p, given := tool.Params[name], args[name]
		if isEmpty(given) {
			given = p.Default
		}
		if given == "" && p.Required {
			return nil, schema.Invalid(name, "is required")
		}
		if given == "" {
			continue
		}
		value, err := typed(p, given)
		if err != nil {
			return nil, schema.Invalid(name, err.Error())
		}
		values[name] = value
	}
	return values, nil
}

// isEmpty reports what some models send for a parameter that they mean to leave out. It must not clear a field.
func isEmpty(given any) bool {
	switch given := given.(type) {
	case string:
		return strings.TrimSpace(given) == ""
	case []any:
		return len(given) == 0
	case map[string]any:
		return len(given) == 0
	}
	return given == nil
}

// typed accepts "3" for 3 and one text for a list, since agents mix them up and the meaning is plain.
func typed(p policy.Param, given any) (any, error) {
	_, isObject := given.(map[string]any)
	list, isList := given.([]any)
	switch {
	case p.Type == policy.Object && isObject:
		return given, nil
	case p.Type == policy.Object:
		return nil, errors.New("must be an object of fields and their values")
	case p.Type == policy.Array && isList:
		return typedList(p, list)
	case isList || isObject:
		return nil, errors.New("must be a single value, not a list or an object")
	case len(p.Enum) > 0 || cmp.Or(p.Type, policy.String) != policy.String:
		return p.Typed(strings.TrimSpace(records.Format(given)))
	}
	return records.Format(given), nil
}

func typedList(p policy.Param, list []any) (any, error) {
	p.Type = policy.String
	var items []any
	for _, given := range list {
		item, err := typed(p, given)
		if err != nil {
			return nil, fmt.Errorf("each item %w", err)
		}
		items = append(items, item)
	}
	return items, nil
}
