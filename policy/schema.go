package policy

import (
	"encoding"
	"encoding/json"
	"reflect"
	"strings"
)

type schema = map[string]any

// Schema returns the JSON Schema of the policy file, for editors.
// It covers the file's shape; selectors, globs and cross-references are checked only by Load.
func Schema() []byte {
	definitions := schema{}
	root := objectSchema(policyType, definitions)
	root["$schema"] = "http://json-schema.org/draft-07/schema#"
	root["title"] = "webmcpd policy"
	root["definitions"] = definitions
	properties := root["properties"].(schema)
	properties["version"].(schema)["const"] = 1
	budget := properties["output_budget"].(schema)
	budget["minimum"], budget["maximum"] = minOutputBudget, maxOutputBudget
	text, err := json.MarshalIndent(root, "", "  ")
	if err != nil {
		panic(err) // it holds only maps, lists, strings and numbers
	}
	return append(text, '\n')
}

func anyOf(options ...schema) schema { return schema{"anyOf": options} }

func scalarSchema() schema { return schema{"type": []string{"string", "number", "boolean"}} }

func schemaOf(t reflect.Type, definitions schema) schema {
	switch typed := reflect.New(t).Interface().(type) {
	case *Glob, *string:
		return scalarSchema()
	case encoding.TextUnmarshaler:
		return schema{"type": "string"}
	case *Method:
		return schema{"enum": append(typed.choices(), strings.Fields(strings.ToLower(strings.Join(typed.choices(), " ")))...)}
	case enum:
		return schema{"enum": typed.choices()}
	case *bool:
		return schema{"type": "boolean"}
	case *int:
		return schema{"type": "integer"}
	case *float64:
		return schema{"type": "number"}
	case *Step:
		definitions["Step"] = stepSchema()
		return schema{"$ref": "#/definitions/Step"}
	case *any:
		return schemaOf(reflect.TypeFor[[]string](), definitions)
	}
	switch t.Kind() {
	case reflect.Pointer:
		return schemaOf(t.Elem(), definitions)
	case reflect.Slice:
		item := schemaOf(t.Elem(), definitions)
		return anyOf(schema{"type": "array", "items": item}, item)
	case reflect.Map:
		return schema{"type": "object", "additionalProperties": schemaOf(t.Elem(), definitions)}
	default:
		if definitions[t.Name()] == nil {
			definitions[t.Name()] = objectSchema(t, definitions)
		}
		// Draft 7 ignores a description beside $ref.
		return schema{"allOf": []schema{{"$ref": "#/definitions/" + t.Name()}}}
	}
}

func objectSchema(t reflect.Type, definitions schema) schema {
	properties := schema{}
	required := []string{}
	short := false
	for _, k := range keysOf(t) {
		if k.named {
			k.typ = reflect.MapOf(reflect.TypeFor[string](), k.typ.Elem())
		}
		property := schemaOf(k.typ, definitions)
		property["description"] = k.doc
		properties[k.name] = property
		if k.required {
			required = append(required, k.name)
		}
		short = short || k.short
	}
	object := schema{"type": "object", "properties": properties, "required": required, "additionalProperties": false}
	if short {
		return anyOf(scalarSchema(), object)
	}
	return object
}
