package recording

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"webmcpd/policy"
	"webmcpd/synth/result"
)

// step is a tool's name and its arguments, in the order in which they read best.
type step struct {
	tool   string
	args   result.Object
	values result.Object
	// form is that of a field that can be set along with the form's sending, and key the field's name there.
	form, key string
}

func (ps *params) steps(events []Event) []step {
	var steps []step
	for _, event := range events {
		next := step{args: ps.target(event)}
		switch event.Kind {
		case Open:
			address := strings.NewReplacer("{", "%7B", "}", "%7D").Replace(event.Address)
			next = step{tool: "open_page", args: result.Object{}.With("url", address)}
		case Click:
			next.tool, next.args = "activate_target", next.args.Maybe("how", event.How)
		case Key:
			next.tool, next.args = "press_key", append(result.Object{}.With("key", event.How), next.args...)
		case Set:
			next.tool, next.args = "set_field", next.args.With("value", ps.value(event)).Maybe("append", event.Field.Appends)
			if event.Field.Key != "" && !event.Field.Appends && event.Arrived == "" {
				next.form, next.key = event.Form, event.Field.Key
			}
		case Submit:
			next.tool = "submit_form"
			steps, next.values = takeFields(steps, event.Form)
		}
		steps = append(steps, next)
	}
	return steps
}

// takeFields moves the fields that were set just before a form was sent into the step that sends it.
func takeFields(steps []step, form string) (rest []step, values result.Object) {
	from := len(steps)
	for from > 0 && steps[from-1].key != "" && steps[from-1].form == form {
		from--
	}
	for _, field := range steps[from:] {
		values = values.With(field.key, field.args.Get("value"))
	}
	return steps[:from], values
}

func (ps *params) target(event Event) result.Object {
	ref, row := event.Ref, event.Row
	if p := ps.ofPick[event.ID]; p != nil && event.Pick == "" {
		return result.Object{}.With("ref", p.text())
	} else if p != nil {
		ref, row = putIn(ref, p.text()), putIn(row, p.text())
	}
	return result.Object{}.Maybe("ref", ref).Maybe("row", row).Maybe("selector", event.Selector)
}

// putIn replaces RowParam, and leaves doubled braces as they are.
func putIn(template, text string) string {
	return policy.StepPlaceholder.ReplaceAllStringFunc(template, func(found string) string {
		if found == "{"+RowParam+"}" {
			return text
		}
		return found
	})
}

func (ps *params) value(event Event) any {
	p := ps.ofValue[event.ID]
	if p == nil {
		p = &Param{Mode: Fixed, Type: event.Field.Type, Value: event.Field.Value}
	}
	if !p.isOffered() && p.Type == string(policy.Boolean) {
		return p.Value == "true"
	}
	return p.text()
}

func writeYAML(draft Draft, steps []step) string {
	var out strings.Builder
	fmt.Fprintf(&out, "tools:\n  - name: %s\n    description: %s\n", scalar(draft.Name), scalar(draft.Description))
	offered := slices.DeleteFunc(slices.Clone(draft.Params), func(p *Param) bool { return !p.isOffered() })
	if len(offered) > 0 {
		out.WriteString("    params:\n")
	}
	for _, p := range offered {
		keys := result.Object{}.Maybe("required", p.Mode == Required).Maybe("enum", p.Enum)
		if p.Type != string(policy.String) {
			keys = keys.With("type", p.Type)
		}
		if !strings.EqualFold(p.description, strings.ReplaceAll(p.Name, "_", " ")) {
			keys = keys.Maybe("description", p.description)
		}
		fmt.Fprintf(&out, "      %s: %s\n", scalar(p.Name), flow(keys))
	}
	out.WriteString("    steps:\n")
	for _, step := range steps {
		writeStep(&out, step)
	}
	return out.String()
}

func writeStep(out *strings.Builder, step step) {
	if step.values == nil {
		fmt.Fprintf(out, "      - %s: %s\n", step.tool, flow(step.args))
		return
	}
	fmt.Fprintf(out, "      - %s:\n", step.tool)
	for _, arg := range step.args {
		fmt.Fprintf(out, "          %s: %s\n", arg.Key, flow(arg.Value))
	}
	out.WriteString("          values:\n")
	for _, field := range step.values {
		fmt.Fprintf(out, "            %s: %s\n", scalar(field.Key), flow(field.Value))
	}
}

// flow writes a value on one line.
func flow(value any) string {
	var parts []string
	switch value := value.(type) {
	case string:
		return scalar(value)
	case []string:
		for _, item := range value {
			parts = append(parts, scalar(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case result.Object:
		for _, member := range value {
			parts = append(parts, member.Key+": "+flow(member.Value))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return fmt.Sprint(value)
}

var (
	plainText = regexp.MustCompile(`^[\pL/]([\pL\pN_ ./()-]*[\pL\pN_./)])?$`)
	yamlWord  = regexp.MustCompile(`(?i)^(true|false|null|yes|no|on|off|y|n)$`)
)

// scalar quotes a text unless it is plain words. JSON is YAML too, and keeps a page's text from becoming the policy's syntax.
func scalar(text string) string {
	if plainText.MatchString(text) && !yamlWord.MatchString(text) {
		return text
	}
	return string(result.JSON(text))
}
