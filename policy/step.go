package policy

import (
	"regexp"
	"slices"
	"strings"
)

// Step is one call of a task tool. In the file it is a tool's name with its arguments.
type Step struct {
	Tool string
	// Args holds texts, booleans and lists of texts. Under "values" it may also hold a map of those.
	// In any text, {name} stands for a parameter.
	Args map[string]any

	line int
}

// StepPlaceholder finds each {name} in a step's text, and the doubled braces that stand for one.
var StepPlaceholder = regexp.MustCompile(`\{\{|\}\}|\{([^{}]*)\}`)

// stepTool is a built-in tool that a step may call.
type stepTool struct {
	name, doc string
	// args lists what it takes. A single value in place of the arguments is the first.
	args     []string
	required []string
}

var stepTools = []stepTool{
	{"open_page", "Open an address on the site.", []string{"url"}, []string{"url"}},
	{"activate_target", "Click a control.", []string{"ref", "row", "selector", "how", "onto"}, []string{"ref"}},
	{"set_field", "Set one field.", []string{"ref", "row", "selector", "value", "append", "replace"}, []string{"ref", "value"}},
	{"fill_form", "Fill a form without sending it.", []string{"ref", "row", "selector", "values"}, []string{"ref", "values"}},
	{"submit_form", "Fill a form and press its button.", []string{"ref", "row", "selector", "values", "summary"}, []string{"ref"}},
	{"press_key", "Press a key.", []string{"key", "ref", "row", "selector"}, []string{"key"}},
	{"read_target", "Return part of the page.", []string{"ref", "row", "selector"}, []string{"ref"}},
	{"find_on_page", "Return what matches some words.", []string{"query", "kind"}, []string{"query"}},
	{"get_page_context", "Return the page's view.", nil, nil},
}

var stepArgDocs = map[string]string{
	"url":      "An address without a host.",
	"ref":      "The words on the control.",
	"row":      "Words of the row that the control is in.",
	"selector": "A CSS selector that the control matches. It can stand in for ref.",
	"how":      "The gesture. The default is click.",
	"onto":     "Where a drag ends.",
	"value":    "What the field is to hold.",
	"append":   "Add value to the end of the text.",
	"replace":  "Put value in place of this passage only.",
	"values":   "What each field is to hold, by label or name.",
	"summary":  "Why, for the person.",
	"key":      "A key or a combination, such as Control+Enter.",
	"query":    "The words to look for.",
	"kind":     "The kind of thing to look for.",
}

var stepArgChoices = map[string][]string{
	"how":    {"click", "double", "right", "hover", "drag", "select", "ctrl", "shift"},
	"kind":   {"any", "action", "field", "content"},
	"append": {"true", "false"},
}

// builtinStep returns the built-in tool of this name, or nil.
func builtinStep(name string) *stepTool {
	at := slices.IndexFunc(stepTools, func(tool stepTool) bool { return tool.name == name })
	if at < 0 {
		return nil
	}
	return &stepTools[at]
}

// IsBuiltin reports whether the step calls a built-in tool, and not one of the policy's.
func (s Step) IsBuiltin() bool { return builtinStep(s.Tool) != nil }

func (f *file) decodeStep(n *node, step *Step) {
	const example = "`- activate_target: {ref: Save}`"
	switch {
	case n.kind == scalar && builtinStep(n.text) != nil:
		n = &node{kind: mapping, line: n.line, entries: []entry{{n.text, n.line, &node{line: n.line}}}}
	case n.kind != mapping || len(n.entries) == 0:
		f.report(n.line, "a step is a tool's name and its arguments, such as %s", example)
		return
	case n.has("tool"):
		f.report(n.line, "a step has no `tool` or `args`; write it like %s", example)
		return
	case len(n.entries) > 1:
		extra := n.entries[1]
		f.report(extra.line, "a step calls one tool; indent `%s` under `%s`, or begin a new step with `- `", extra.key, n.entries[0].key)
		return
	}
	call := n.entries[0]
	*step = Step{Tool: call.key, Args: map[string]any{}, line: call.line}
	for _, arg := range f.stepArgs(call).entries {
		step.Args[arg.key] = f.decodeStepArg(arg, step.IsBuiltin())
	}
}

// stepArgs returns a step's arguments, and reports those that its tool lacks or needs.
func (f *file) stepArgs(call entry) *node {
	tool, args := builtinStep(call.key), call.value
	switch {
	case tool == nil:
		return args // the policy's tools are known only at the end of the file
	case args.kind == scalar && len(tool.args) > 0:
		args = &node{kind: mapping, line: args.line, entries: []entry{{tool.args[0], args.line, args}}}
	case isBarePlaceholder(args):
		f.reportBarePlaceholder(args)
		return &node{}
	case args.kind != null && !f.expect(call, mapping):
		return &node{}
	}
	if len(tool.args) == 0 && len(args.entries) > 0 {
		f.report(call.line, "`%s` takes no arguments here; remove them", call.key)
		return &node{}
	}
	args, understood := f.knownEntries(args, tool.args)
	hasStandIn := args.has("selector") || tool.name == "read_target" && args.has("row")
	for _, name := range tool.required {
		isGiven := args.has(name) || name == "ref" && hasStandIn
		if understood && !isGiven {
			f.report(call.line, "`%s` needs `%s`: %s", call.key, name, strings.ToLower(strings.TrimSuffix(stepArgDocs[name], ".")))
		}
	}
	return args
}

func (f *file) decodeStepArg(arg entry, isBuiltin bool) any {
	switch {
	case isBarePlaceholder(arg.value):
		f.reportBarePlaceholder(arg.value)
		return "{" + arg.value.entries[0].key + "}"
	case arg.key == "values" && arg.value.kind == mapping:
		values := map[string]any{}
		for _, field := range arg.value.entries {
			values[field.key] = f.decodeStepArg(entry{"value", field.line, field.value}, true)
		}
		return values
	case arg.key == "value" || arg.key == "append" || !isBuiltin:
		return f.decodeFieldValue(arg)
	case arg.key == "selector":
		f.compile(arg, &Selector{})
		return arg.value.text
	}
	f.expect(arg, scalar)
	return arg.value.text
}

// isBarePlaceholder reports a {name} without quotes, which YAML reads as a key with no value.
func isBarePlaceholder(n *node) bool {
	return len(n.entries) == 1 && n.entries[0].value.kind == null && stepArgDocs[n.entries[0].key] == ""
}

func (f *file) reportBarePlaceholder(n *node) {
	f.report(n.line, "YAML reads `{%s}` as keys and values; put it in quotes", n.entries[0].key)
}

// stepSchema describes a step to editors.
func stepSchema() schema {
	value := anyOf(scalarSchema(), schema{"type": "array", "items": scalarSchema()})
	tools := schema{}
	for _, tool := range stepTools {
		args := schema{}
		for _, name := range tool.args {
			arg := scalarSchema()
			switch name {
			case "value":
				arg = anyOf(value)
			case "values":
				arg = anyOf(schema{"type": "string"}, schema{"type": "object", "additionalProperties": value})
			}
			arg["description"] = stepArgDocs[name]
			args[name] = arg
		}
		tools[tool.name] = schema{
			"description": tool.doc, "type": []string{"object", "string", "number", "null"}, "properties": args, "additionalProperties": false,
		}
	}
	return schema{"type": []string{"object", "string"}, "properties": tools, "minProperties": 1, "maxProperties": 1}
}
