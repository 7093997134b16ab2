package synth

import (
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"webmcpd/policy"
	"webmcpd/synth/reading"
	"webmcpd/synth/schema"
)

// The built-in tools that other code calls or looks for.
const (
	GetPageContext = "get_page_context"
	findOnPageName = "find_on_page"
	openPageName   = "open_page"
	readTargetName = "read_target"
	arrangeName    = "arrange_page"
)

// builtinTools returns the built-in tools that the policy offers.
func builtinTools(rules *policy.Policy) []Tool {
	return slices.DeleteFunc(builtinTable(rules), func(tool Tool) bool { return !isOffered(tool, rules) })
}

// builtinTable is the one table of the tools that every page has. The page script, MCP and scan all learn them from it.
func builtinTable(rules *policy.Policy) []Tool {
	required, optional := schema.Required, schema.Optional
	ref := func() schema.Property { return required("ref", schema.Text()) }
	cursor := func() schema.Property { return optional("cursor", schema.Text()) }
	anyValue := &jsonschema.Schema{Types: []string{"string", "number", "boolean", "array", "object"}, Items: schema.Text()}
	kinds := schema.Text(reading.AnyKind, reading.ActionKind, reading.FieldKind, reading.ContentKind)
	gestures := schema.Text(plainClick, doubleClick, rightClick, hover, drag, selectText, controlClick, shiftClick)
	return []Tool{{
		Name: GetPageContext, Title: "Page overview", Annotations: reads, start: getPageContext,
		Description: "Get the page as a view with [words](ref), and how the last action ended. Pass a view's next as cursor for more.",
		InputSchema: schema.Object(cursor()),
		browserless: &Tool{Description: "Get a page's title, headings, regions and messages. In any result, next is a cursor for more."},
	}, {
		Name: findOnPageName, Title: "Find on the page", Annotations: reads, start: findOnPage,
		Description: "Find text or controls that the view does not show. Not needed before acting.",
		InputSchema: schema.Object(required("query", schema.Text()), optional("kind", kinds), cursor()),
		browserless: &Tool{Description: "Find links or text on a page, best first."},
	}, {
		Name: readTargetName, Title: "Read part of the page", Annotations: reads, start: readTarget, use: reading.ForReading,
		Description: "Read a region, form or heading's section as Markdown with refs, or a field's exact value and options.",
		InputSchema: schema.Object(ref(), cursor()),
		browserless: &Tool{
			Description: "Read a page as Markdown: its main content, or the region or heading with this ref. Links hold paths to read next.",
			InputSchema: schema.Object(optional("ref", schema.Text()), cursor()),
		},
	}, {
		Name: "activate_target", Title: "Click", Annotations: acts, start: activateTarget,
		Description: `Click. Any ref may be a control's words, plus its row's: "Edit Blue mug". Changes wait for the person's approval.`,
		InputSchema: schema.Object(ref(), optional("how", gestures), optional("onto", schema.Of("string", `drag: a ref, or pixels "dx,dy". select: words.`))),
	}, {
		Name: pressKeyName, Title: "Press a key", Annotations: acts, start: pressKey,
		Description: "Press Escape, Control+Enter, ArrowDown*3, or type 'text', at ref or the focus.",
		InputSchema: schema.Object(required("key", schema.Text()), optional("ref", schema.Text())),
	}, {
		Name: "set_field", Title: "Set a field", Annotations: fills, start: setField, use: reading.ForValue,
		Description: "Set one field. Options go by label or value.",
		InputSchema: editSchema(ref(), required("value", anyValue)),
	}, {
		Name: "fill_form", Title: "Fill a form", Annotations: fills, start: fillForm, use: reading.ForForm,
		Description: "Fill a form's fields. Never submits.",
		InputSchema: schema.Object(ref(), required("values", schema.Of("object", "By field name or label."))),
	}, {
		Name: "submit_form", Title: "Submit a form", Annotations: acts, start: fillAndSubmit, use: reading.ForForm,
		Description: "Fill a form and press its button, ref. Unless it is a search, the person approves first.",
		InputSchema: schema.Object(ref(), optional("values", schema.Of("object", "By field label.")), optional("summary", schema.Of("string", "Why, for the person."))),
	}, {
		Name: openPageName, Title: "Open a page", Annotations: acts, start: openPage,
		Description: `Open a path on this site, or "back".`,
		InputSchema: schema.Object(required("url", schema.Text())),
	}, {
		Name: "run_steps", Title: "Run several steps", Annotations: acts, Module: stepsModule, start: runSteps,
		Description: "Best for any job: run up to 50 tools in one call. Guess the words of controls not yet seen: a miss does nothing, stops, and returns the view.",
		InputSchema: schema.Object(required("steps", schema.List(schema.Of("object", `{"tool":"activate_target","args":{"ref":"Users"}}`)))),
	}, {
		Name: "set_display", Title: "Restyle the site", Annotations: fills, Module: displayModule, start: withDisplay(setDisplay),
		Description: "Restyle the site. text_scale 1 is normal.",
		InputSchema: displaySchema(rules),
	}, {
		Name: arrangeName, Title: "Arrange the page", Annotations: fills, Module: displayModule, start: withDisplay(arrangePage),
		Description: "Operations: {op:hide|show|move|sort,target,before|after,by:[field,-field]}. None: list targets.",
		InputSchema: schema.Object(optional("operations", schema.List(schema.Of("object", ""))), cursor()),
	}, {
		Name: "revert_display", Title: "Undo a display change", Annotations: fills, Module: displayModule, start: withDisplay(revertDisplay),
		Description: "Undo the last display call.",
		InputSchema: schema.Object(),
	}, {
		Name: "reset_display", Title: "Restore the original look", Annotations: fills, Module: displayModule, start: withDisplay(resetDisplay),
		Description: "Restore the original look.",
		InputSchema: schema.Object(),
	}}
}

func isOffered(builtin Tool, rules *policy.Policy) bool {
	switch {
	case rules.Strict && !builtin.Annotations.ReadOnly:
		return false
	case builtin.Module == displayModule && !rules.Display.IsOn():
		return false
	}
	// A policy written before the built-in existed keeps the name for its own tool.
	return !slices.ContainsFunc(rules.Tools, func(own policy.Tool) bool { return own.Name == builtin.Name })
}

// editSchema returns an object's schema with the parameters that change part of a text.
func editSchema(properties ...schema.Property) *jsonschema.Schema {
	return schema.Object(append(properties,
		schema.Optional("append", schema.Of("boolean", "Add value to the end of the text.")),
		schema.Optional("replace", schema.Of("string", "Put value in place of this passage only.")))...)
}
