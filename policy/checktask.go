package policy

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"webmcpd/policy/spelling"
)

// MaxSteps is the most steps that a task tool may have.
const MaxSteps = 40

// taskCheck holds a task tool's steps against its parameters.
type taskCheck struct {
	*file
	tool *Tool
	used map[string]bool
}

func (t *Tool) checkTask(f *file, n *node) {
	if len(t.Steps) == 0 || len(t.Steps) > MaxSteps {
		f.reportKey(n, "steps", "`steps` takes from 1 to %d steps, such as `- open_page: {url: /tickets/new}`", MaxSteps)
	}
	if t.Verdict != "" && t.Verdict != Deny {
		f.reportKey(n, "verdict", "each step of a task gets its own verdict; set those under `rules`")
	}
	if t.Description == "" {
		t.Description = "Does this job on the site: " + nameAsWords.Replace(t.Name) + "."
	}
	f.checkFrom(n, t.From)
	c := taskCheck{f, t, map[string]bool{}}
	isWhole := len(t.Steps) > 0
	for i, item := range itemsOf(n.find("steps").value) {
		if i < len(t.Steps) && len(item.entries) == 1 {
			c.checkStep(t.Steps[i], item.entries[0].value)
		}
		isWhole = isWhole && !f.hasProblemUnder(item)
	}
	for _, e := range n.find("params").value.entries {
		f.checkName(e.line, "parameter", e.key)
		f.refuseKeys(e.value, "form tools", "name", "fixed", "drop")
		f.refuseKeys(e.value, "read tools", "search", "equals")
		f.checkParamValues(e, t.Params[e.key])
		// A step that could not be read may be the one that uses it.
		if isWhole && !c.used[e.key] {
			f.report(e.line, "`%s` does nothing; put \"{%[1]s}\" in a step", e.key)
		}
	}
}

func (c taskCheck) checkStep(step Step, args *node) {
	for _, name := range slices.Sorted(maps.Keys(step.Args)) {
		arg := args.find(name)
		if values, isMap := step.Args[name].(map[string]any); isMap {
			c.checkValues(values, arg.value)
			continue
		}
		text, isText := step.Args[name].(string)
		switch {
		case !isText || name == "value" || !step.IsBuiltin() && name != "submit":
			c.checkValue(step.Args[name], arg.line)
		case name == "values":
			c.checkWholeValues(text, arg.line)
		case name != "selector":
			c.checkText(name, text, arg.line)
		}
	}
}

func (c taskCheck) checkValues(values map[string]any, n *node) {
	for _, field := range n.entries {
		if slices.ContainsFunc(namesIn(field.key), c.isParam) {
			c.report(field.line, "a parameter cannot name a field; write the field's label, or give `values` a parameter of type object")
		}
		c.checkValue(values[field.key], field.line)
	}
}

func (c taskCheck) checkValue(value any, line int) {
	texts, _ := value.([]string)
	if text, isText := value.(string); isText {
		texts = []string{text}
	}
	for _, text := range texts {
		for _, name := range c.paramsIn(text, line) {
			switch kind := c.tool.Params[name].Type; {
			case kind == Object:
				c.report(line, "`%s` is an object, so it can only be all of `values`", name)
			case kind == Array && value != "{"+name+"}":
				c.report(line, "`%s` is an array, so it can only be a field's whole value", name)
			}
		}
	}
}

func (c taskCheck) checkWholeValues(text string, line int) {
	name := strings.Trim(text, "{}")
	c.used[name] = true
	if text != "{"+name+"}" || c.tool.Params[name].Type != Object {
		c.report(line, "`values` takes fields and their values, such as {Title: \"{title}\"}, or one parameter of type object")
	}
}

// checkText checks an argument that says where or how a step acts.
func (c taskCheck) checkText(arg, text string, line int) {
	names := c.paramsIn(text, line)
	for _, name := range names {
		p := c.tool.Params[name]
		isChoice := len(p.Enum) > 0 || p.Type == Boolean
		switch {
		case p.Type == Array || p.Type == Object:
			c.report(line, "`%s` takes text, and `%s` is an %s", arg, name, p.Type)
		case !isChoice && slices.Contains([]string{"key", "how", "onto", "kind", "append", "submit"}, arg):
			c.report(line, "an agent could make `%s` do anything; give `%s` an `enum`, or write the value here", arg, name)
		}
		if cannotDoWithout(arg, text, name) {
			p.Required = true
			c.tool.Params[name] = p
		}
	}
	choices := stepArgChoices[arg]
	switch {
	case c.hasProblemAt(line):
	case strings.TrimSpace(text) == "" && arg != "summary":
		c.report(line, "`%s` is empty; give it a value or remove it", arg)
	case arg == "url":
		c.checkURL(text, line)
	case choices != nil && len(names) == 0 && !slices.Contains(choices, text):
		c.report(line, "unknown %s `%s`; %s", arg, text, suggest(text, choices))
	}
}

// cannotDoWithout reports a parameter whose absence would leave a hole in an address, or aim a step at something else.
func cannotDoWithout(arg, text, name string) bool {
	if arg != "url" {
		return !slices.Contains([]string{"append", "replace", "summary"}, arg)
	}
	for part := range strings.SplitSeq(text, "#") {
		if path, _, _ := strings.Cut(part, "?"); strings.Contains(path, "{"+name+"}") {
			return true
		}
	}
	return false
}

func (c taskCheck) checkURL(text string, line int) {
	sample := Placeholder.ReplaceAllString(text, "x")
	withoutFragment, _, _ := strings.Cut(sample, "#")
	_, err := url.Parse(sample)
	switch {
	case hasHost.MatchString(withoutFragment):
		c.report(line, "`url` must stay on the site; write a path such as /tickets/new, without scheme or host")
	case err != nil || strings.ContainsAny(sample, "{}"):
		c.report(line, "`%s` is not an address; check its braces and %% escapes", text)
	}
}

func (c taskCheck) isParam(name string) bool {
	_, isDeclared := c.tool.Params[name]
	return isDeclared
}

// paramsIn returns the parameters that a text uses, and reports its other placeholders.
func (c taskCheck) paramsIn(text string, line int) []string {
	var params []string
	for _, name := range namesIn(text) {
		if c.isParam(name) {
			c.used[name] = true
			params = append(params, name)
			continue
		}
		advice := "declare it under `params`, or double the braces to keep them"
		if near := spelling.Correct(name, slices.Sorted(maps.Keys(c.tool.Params))); near != "" {
			advice = "did you mean `{" + near + "}`?"
		}
		c.report(line, "`{%s}` is not a parameter; %s", name, advice)
	}
	return params
}

func namesIn(text string) []string {
	var names []string
	for _, found := range StepPlaceholder.FindAllStringSubmatch(text, -1) {
		if found[0] != "{{" && found[0] != "}}" {
			names = append(names, found[1])
		}
	}
	return names
}

// checkStepTools checks that the steps of a file's own tools call tools that exist. A step may call a preset's.
func (p *Policy) checkStepTools(f *file, own []Tool) {
	var callable, tasks []string
	for _, tool := range stepTools {
		callable = append(callable, tool.name)
	}
	for _, tool := range p.Tools {
		if tool.IsTask() {
			tasks = append(tasks, tool.Name)
		} else {
			callable = append(callable, tool.Name)
		}
	}
	for _, tool := range own {
		for _, step := range tool.Steps {
			switch {
			case step.Tool == "" || slices.Contains(callable, step.Tool):
			case step.Tool == "run_steps" || slices.Contains(tasks, step.Tool):
				f.report(step.line, "a step cannot have steps of its own; write out those of `%s` here", step.Tool)
			default:
				f.report(step.line, "unknown step `%s`; %s", step.Tool, suggest(step.Tool, callable))
			}
		}
	}
}
