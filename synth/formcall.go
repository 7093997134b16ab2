package synth

import (
	"maps"
	"slices"

	"webmcpd/synth/forms"
	"webmcpd/synth/reading"
	"webmcpd/synth/result"
	"webmcpd/synth/schema"
)

// startFormTool checks every argument, then plans the fill and any submission.
func startFormTool(c *call, tool *formTool, args arguments) (next, error) {
	if !slices.ContainsFunc(tool.rows, (*forms.Form).IsUsable) {
		return nil, result.Fail(result.Invalid, "A person cannot use this form now. %s", reading.InTheWay(c.Index))
	}
	args, loose := tool.separate(args)
	// Fields and buttons have deeper rules of their own.
	err := schema.Check(tool.InputSchema, args, append(slices.Collect(maps.Keys(tool.params)), submitParam)...)
	if err != nil {
		return nil, err
	}
	form, err := c.pickRow(tool.rows, args.text(rowParam))
	if err != nil {
		return nil, err
	}
	if values, ok := args[valuesParam].(map[string]any); ok && !tool.isField(valuesParam) {
		maps.Copy(loose, values)
	}
	if err := tool.planFields(c.filler, form, args, loose); err != nil {
		return nil, err
	}
	if err := tool.planSubmit(c.plan, form, args[submitParam]); err != nil {
		return nil, err
	}
	if err := tool.checkRequired(c, form); err != nil {
		return nil, err
	}
	return startFill(c, form)
}

// separate takes out the arguments that name fields outside the schema. The list that the
// agent holds may be from before scripts changed the form, or before the tool was made compact.
func (t *formTool) separate(args arguments) (listed arguments, loose map[string]any) {
	listed, loose = arguments{}, map[string]any{}
	properties := t.InputSchema.Properties
	namesField := func(key string) bool {
		field, _ := t.rows[0].Field(key)
		if field == nil {
			return false
		}
		// A policy's entry has the last word on what the parameters are called.
		isAlias := t.entry == nil || properties[valuesParam] != nil && field.Param() == key
		return isAlias || field.CheckSettable(key) != nil
	}
	for _, key := range slices.Sorted(maps.Keys(args)) {
		values, isObject := args[key].(map[string]any)
		switch {
		case properties[key] != nil:
			listed[key] = args[key]
		case key == valuesParam && isObject && t.entry == nil:
			maps.Copy(loose, values)
		case namesField(key):
			loose[key] = args[key]
		default:
			listed[key] = args[key]
		}
	}
	return listed, loose
}

func (t *formTool) isField(param string) bool {
	_, ok := t.params[param]
	return ok
}

func (t *formTool) planFields(f filler, form *forms.Form, args arguments, loose map[string]any) error {
	for _, key := range slices.Sorted(maps.Keys(loose)) {
		if field, err := form.Field(key); err == nil && t.isReserved(field.Name()) {
			return schema.Invalid(key, "this tool does not set that field")
		}
	}
	f.plan.Reserved = slices.DeleteFunc(slices.Sorted(maps.Keys(t.settings())), func(name string) bool { return !t.isReserved(name) })
	isAlwaysRequired, _ := requirement(form)
	if err := f.setAll(form, loose); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(t.params)) {
		field := form.Fields[t.params[name]]
		if args[name] == nil {
			continue
		}
		if args[name] == "" && field.Required() && isAlwaysRequired {
			return schema.Invalid(name, "is required, so it cannot be empty")
		}
		if err := f.set(field, name, args[name], true); err != nil {
			return err
		}
	}
	for _, field := range form.Fields {
		if fixed := t.settings()[field.Name()].Fixed; fixed != nil {
			if err := f.set(field, field.Name(), asJSON(fixed), false); err != nil {
				return err
			}
		}
	}
	if edit, ok := args[editParam].(map[string]any); ok && !t.isField(editParam) {
		return t.planEdit(f, form, edit)
	}
	return nil
}

// checkRequired finds a parameter that was left out, and that the schema or the chosen button needs.
func (t *formTool) checkRequired(c *call, form *forms.Form) error {
	button := c.Page.ByNumber(c.plan.Target)
	isChecked := button != nil && button.IsSubmitter() && form.NeedsRequired(button)
	for _, name := range slices.Sorted(maps.Keys(t.params)) {
		field := form.Fields[t.params[name]]
		isNeeded := slices.Contains(t.InputSchema.Required, name) || isChecked && startsRequired(field)
		if isNeeded && !field.Filled() && !slices.Contains(c.plan.Fields, field.Name()) {
			return schema.Invalid(name, "is required")
		}
	}
	return nil
}

func asJSON(fixed any) any {
	list, ok := fixed.([]string)
	if !ok {
		return fixed
	}
	items := make([]any, len(list))
	for i, item := range list {
		items[i] = item
	}
	return items
}

func (t *formTool) planEdit(f filler, form *forms.Form, edit arguments) error {
	if err := schema.Check(t.InputSchema.Properties[editParam], edit); err != nil {
		return err
	}
	name := edit.text("field")
	field := form.Fields[t.params[name]]
	if slices.ContainsFunc(f.plan.Steps, func(step forms.Step) bool { return step.Element == field.Element.Number }) {
		return schema.Invalid(editParam, "give either the whole of "+name+" or an edit of it")
	}
	if edit["append"] != true && edit.text("replace") == "" {
		return schema.Invalid(editParam, "give append: true, or the passage to replace")
	}
	return f.edit(field, name, edit)
}

func (t *formTool) planSubmit(plan *Plan, form *forms.Form, label any) error {
	button := searchButton(form)
	switch text, isText := label.(string); {
	case label == nil && !t.search:
		return nil
	case label == nil:
		plan.Submit = always
		plan.IsDefaultButton = true
		if t.mixed {
			plan.Submit = ifSearch
		}
	case !isText:
		return schema.Invalid(submitParam, "must be a button's label").With("options", forms.Nearest("", form.ButtonLabels()))
	default:
		var err error
		button, err = form.Button(text)
		if err != nil {
			return err
		}
		plan.Submit = always
	}
	plan.aimAt(button)
	return nil
}
