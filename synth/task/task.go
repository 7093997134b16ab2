// Package task puts an agent's arguments into the steps of a task tool.
//
// Each template is read once, from the policy's text, so nothing in a value is ever taken for a placeholder.
// A value in an address stays in its segment, and a value in a ref travels apart from the step's own words.
package task

import (
	"fmt"
	"net/url"
	"strings"

	"webmcpd/policy"
	"webmcpd/safety/secrets"
	"webmcpd/synth/records"
	"webmcpd/synth/result"
)

// Step is one call of a run.
type Step struct {
	Tool string         `json:"tool"`
	Args map[string]any `json:"args"`
	// Aim stands in for the ref of a task's step that has more than fixed words.
	Aim *Aim `json:"aim,omitempty"`
	// Label names a task's step as the policy has it, without values.
	Label string `json:"label,omitempty"`
}

// Aim says which control a step is for.
type Aim struct {
	// Words is the ref with its values put in, and OwnWords the ref without them.
	Words    string   `json:"words,omitempty"`
	OwnWords string   `json:"ownWords,omitempty"`
	Values   []string `json:"values,omitempty"`
	Row      string   `json:"row,omitempty"`
	Selector string   `json:"selector,omitempty"`
}

// Steps checks a call's arguments and returns the calls to make. site is from records.Base. Errors are worded for an agent.
func Steps(tool *policy.Tool, args map[string]any, site *url.URL) ([]Step, error) {
	values, err := valuesOf(tool, args)
	if err != nil {
		return nil, err
	}
	x := expander{tool, values, site}
	var steps []Step
	for i, template := range tool.Steps {
		step, err := x.step(template)
		if err != nil {
			return nil, err
		}
		step.Label = fmt.Sprintf("step %d of %d (%s)", i+1, len(tool.Steps), summary(template))
		if !hasNothingToSet(step) {
			steps = append(steps, step)
		}
	}
	if len(steps) == 0 {
		return nil, result.Fail(result.Invalid, "Give at least one parameter. Nothing was done.")
	}
	return steps, nil
}

// AimOf returns the aim of a step whose parameters are all free text, or nil if it has only fixed words.
func AimOf(step policy.Step, values map[string]any) *Aim {
	return expander{tool: &policy.Tool{}, values: values}.aim(step.Args)
}

func hasNothingToSet(step Step) bool {
	return step.Tool == "set_field" && step.Args["value"] == nil || step.Tool == "fill_form" && step.Args["values"] == nil
}

func summary(step policy.Step) string {
	for _, key := range []string{"url", "key", "query", "ref", "selector", "row"} {
		if text, isText := step.Args[key].(string); isText && step.IsBuiltin() {
			return step.Tool + " “" + secrets.Label(text, 50) + "”"
		}
	}
	return step.Tool
}

type expander struct {
	tool   *policy.Tool
	values map[string]any
	site   *url.URL
}

func (x expander) step(template policy.Step) (Step, error) {
	step := Step{Tool: template.Tool, Args: map[string]any{}}
	for name, arg := range template.Args {
		value := x.value(arg)
		keepsType := name == "value" || name == "values" || name == "append" || !template.IsBuiltin()
		if value != nil && !keepsType {
			value = records.Format(value)
		}
		if value != nil {
			step.Args[name] = value
		}
	}
	if !template.IsBuiltin() {
		return step, nil
	}
	step.Aim = x.aim(template.Args)
	if step.Aim != nil {
		delete(step.Args, "row")
		delete(step.Args, "selector")
		step.Args["ref"] = ""
	}
	address, hasAddress := template.Args["url"].(string)
	if !hasAddress {
		return step, nil
	}
	var err error
	step.Args["url"], err = x.address(address)
	return step, err
}

// value returns an argument with the values put in, or nil if it needs one that was left out.
func (x expander) value(template any) any {
	switch template := template.(type) {
	case string:
		name := strings.Trim(template, "{}")
		if _, isParam := x.tool.Params[name]; isParam && template == "{"+name+"}" {
			return x.values[name]
		}
		if text, isComplete := x.text(template); isComplete {
			return text
		}
		return nil
	case []string:
		return x.list(template)
	case map[string]any:
		return x.fields(template)
	}
	return template
}

func (x expander) list(templates []string) any {
	items := []any{}
	for _, template := range templates {
		if item := x.value(template); item != nil {
			items = append(items, records.Format(item))
		}
	}
	if len(items) == 0 && len(templates) > 0 {
		return nil
	}
	return items
}

func (x expander) fields(templates map[string]any) any {
	fields := map[string]any{}
	for key, template := range templates {
		if value := x.value(template); value != nil {
			fields[key] = value
		}
	}
	if len(fields) == 0 {
		return nil
	}
	return fields
}

func (x expander) text(template string) (text string, isComplete bool) {
	isComplete = true
	text = replace(template, func(name string) string {
		if x.values[name] == nil {
			isComplete = false
			return ""
		}
		return records.Format(x.values[name])
	})
	return text, isComplete
}

// replace puts what with returns in place of each placeholder.
func replace(template string, with func(name string) string) string {
	return policy.StepPlaceholder.ReplaceAllStringFunc(template, func(found string) string {
		if found == "{{" || found == "}}" {
			return found[:1]
		}
		return with(strings.Trim(found, "{}"))
	})
}

// aim counts a choice from an enum among the step's own words, since the policy has listed it.
func (x expander) aim(args map[string]any) *Aim {
	ref, _ := args["ref"].(string)
	row, _ := args["row"].(string)
	aim := &Aim{}
	aim.Selector, _ = args["selector"].(string)
	aim.Words, _ = x.text(ref)
	aim.Row, _ = x.text(row)
	aim.OwnWords = strings.TrimSpace(replace(ref, func(name string) string {
		text := records.Format(x.values[name])
		if len(x.tool.Params[name].Enum) > 0 {
			return text
		}
		aim.Values = append(aim.Values, text)
		return " "
	}))
	if aim.Selector == "" && aim.Row == "" && aim.Values == nil {
		return nil
	}
	return aim
}

// address makes a step's address as a read tool's is made. A route after # is held to the same rules.
func (x expander) address(template string) (string, error) {
	const routeRoot = "/route/"
	template, route, hasRoute := strings.Cut(template, "#")
	address, err := x.readAddress(template, x.tool.Keep)
	if err != nil || !hasRoute {
		return address, err
	}
	route, err = x.readAddress(routeRoot+route, nil)
	return address + "#" + strings.TrimPrefix(route, routeRoot), err
}

func (x expander) readAddress(template string, keep []string) (string, error) {
	read := &policy.Tool{Read: &policy.Read{URL: template, Keep: keep}, Params: map[string]policy.Param{}}
	args := map[string]any{}
	for name, value := range x.values {
		if strings.Contains(template, "{"+name+"}") {
			read.Params[name], args[name] = policy.Param{}, records.Format(value)
		}
	}
	address, err := records.URL(read, args, x.site)
	if err != nil {
		return "", err
	}
	return address.RequestURI(), nil
}
