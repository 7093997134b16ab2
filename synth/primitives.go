package synth

import (
	"maps"
	"slices"
	"strings"

	"webmcpd/synth/reading"
	"webmcpd/synth/result"
)

// The names of the seven primitives.
const (
	GetPageContext = "get_page_context"
	FindOnPage     = "find_on_page"
	ReadTarget     = "read_target"
	ActivateTarget = "activate_target"
	SetField       = "set_field"
	FillForm       = "fill_form"
	SubmitForm     = "submit_form"
)

func primitives() []Tool {
	text, none := typed("string", ""), result.Object{}
	ref := none.With("ref", text)
	return []Tool{{
		Name: GetPageContext, Annotations: reads,
		Description: "Get the page's title, URL, headings, regions, forms, messages and how the last action ended. Pass next as cursor for more.",
		InputSchema: strictObject(none.With("cursor", text)),
	}, {
		Name: FindOnPage, Annotations: reads,
		Description: `Find links, buttons, fields or text on this page, best first, with refs. Add a row's words to pick it: "edit Blue mug".`,
		InputSchema: strictObject(none.With("query", text).
			With("kind", text.With("enum", []string{reading.AnyKind, reading.ActionKind, reading.FieldKind, reading.ContentKind})).
			With("cursor", text), "query"),
	}, {
		Name: ReadTarget, Annotations: reads,
		Description: "Read a region, form or heading's section as Markdown with refs, or a field's exact value and options.",
		InputSchema: strictObject(ref.With("cursor", text), "ref"),
	}, {
		Name: ActivateTarget, Annotations: acts,
		Description: "Click a link, button or tab. What may change something waits for the person's approval.",
		InputSchema: strictObject(ref, "ref"),
	}, {
		Name: SetField, Annotations: fills,
		Description: "Set one field. Options go by label or value.",
		InputSchema: strictObject(append(ref.
			With("value", typed([]string{"string", "number", "boolean", "array"}, "").With("items", text)),
			editProperties()...), "ref", "value"),
	}, {
		Name: FillForm, Annotations: fills,
		Description: "Fill a form's fields. Never submits.",
		InputSchema: strictObject(ref.With("values", typed("object", "By field name or label.")), "ref", "values"),
	}, {
		Name: SubmitForm, Annotations: acts,
		Description: "Submit a form, by the ref of the form or one of its buttons. Unless it is a search, the person approves first.",
		InputSchema: strictObject(ref.With("summary", typed("string", "Why, for the person.")), "ref"),
	}}
}

func editProperties() result.Object {
	return result.Object{}.
		With("append", typed("boolean", "Add value to the end of the text.")).
		With("replace", typed("string", "Put value in place of this passage only."))
}

// arguments are the input of a call.
type arguments map[string]any

// check holds the arguments to the top level of one of our own schemas. Form
// fields, named in skip, have deeper rules of their own.
func (a arguments) check(schema result.Object, skip ...string) error {
	properties, _ := schema.Get("properties").(result.Object)
	for _, key := range slices.Sorted(maps.Keys(a)) {
		property, known := properties.Get(key).(result.Object)
		if !known {
			var names []string
			for _, member := range properties {
				names = append(names, member.Key)
			}
			return invalid(key, "there is no such parameter").With("options", names)
		}
		if a[key] == nil || slices.Contains(skip, key) {
			continue
		}
		if kind, single := property.Get("type").(string); single && kind != jsonType(a[key]) {
			return invalid(key, "must be of type "+kind)
		}
		if options, _ := property.Get("enum").([]string); options != nil && !slices.Contains(options, a.text(key)) {
			return invalid(key, "must be one of "+strings.Join(options, ", "))
		}
	}
	required, _ := schema.Get("required").([]string)
	for _, key := range required {
		if a[key] == nil && !slices.Contains(skip, key) {
			return invalid(key, "is required")
		}
	}
	return nil
}

func (a arguments) text(key string) string {
	text, _ := a[key].(string)
	return text
}

func jsonType(value any) string {
	switch value.(type) {
	case string:
		return "string"
	case bool:
		return "boolean"
	case float64:
		return "number"
	case []any:
		return "array"
	}
	return "object"
}

func invalid(key, problem string) *result.Failure {
	return result.Fail(result.Invalid, "%s: %s.", key, problem).With("field", key)
}
