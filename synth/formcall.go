package synth

import (
	"maps"
	"slices"
	"strings"

	"webmcpd/safety/words"
	"webmcpd/synth/forms"
	"webmcpd/synth/page"
	"webmcpd/synth/result"
)

// callFormTool checks every argument, then plans the fill and any submission.
func (s *session) callFormTool(tool *formTool, args arguments) (result.Object, error) {
	schema := tool.InputSchema.(result.Object)
	properties := schema.Get("properties").(result.Object)
	form, loose := tool.rows[0], map[string]any{}
	for _, key := range slices.Sorted(maps.Keys(args)) {
		if properties.Get(key) != nil {
			continue
		}
		// The list that the agent holds may be from before the tool was made compact, or the other way round.
		field, _ := form.Field(key)
		if values, isObject := args[key].(map[string]any); key == valuesParam && isObject && tool.pin == nil {
			maps.Copy(loose, values)
		} else if field != nil && (field.CheckSettable(key) != nil || properties.Get(valuesParam) != nil && field.Param() == key) {
			loose[key] = args[key]
		} else {
			continue
		}
		args = maps.Clone(args)
		delete(args, key)
	}
	err := args.check(schema, append(slices.Collect(maps.Keys(tool.params)), submitParam)...)
	if err == nil && len(tool.rows) > 1 {
		form, err = s.pickRow(tool.rows, args.text(rowParam))
	}
	if err == nil {
		if values, ok := args[valuesParam].(map[string]any); ok && !tool.isField(valuesParam) {
			maps.Copy(loose, values)
		}
		err = s.planFields(tool, form, args, loose)
	}
	if err == nil {
		err = s.planSubmit(tool, form, args[submitParam])
	}
	if err != nil {
		return nil, err
	}
	return s.fill(form)
}

func (t *formTool) isField(param string) bool {
	_, ok := t.params[param]
	return ok
}

func (s *session) planFields(tool *formTool, form *forms.Form, args arguments, loose map[string]any) error {
	for _, key := range slices.Sorted(maps.Keys(loose)) {
		if field, err := form.Field(key); err == nil && (tool.setting(field).Drop || tool.setting(field).Fixed != nil) {
			return invalid(key, "this tool does not set that field")
		}
	}
	if err := s.planValues(form, loose); err != nil {
		return err
	}
	required, _ := tool.InputSchema.(result.Object).Get("required").([]string)
	for _, name := range slices.Sorted(maps.Keys(tool.params)) {
		field := form.Fields[tool.params[name]]
		if args[name] == nil {
			if slices.Contains(required, name) && !field.Filled() && !slices.Contains(s.plan.Fields, field.Name()) {
				return invalid(name, "is required")
			}
		} else if args[name] == "" && field.Required() {
			return invalid(name, "is required, so it cannot be empty")
		} else if err := s.add(field)(field.Set(name, args[name], true)); err != nil {
			return err
		}
	}
	for _, field := range form.Fields {
		if fixed := tool.setting(field).Fixed; fixed != nil {
			if err := s.add(field)(field.Set(field.Name(), asJSON(fixed), false)); err != nil {
				return err
			}
		}
	}
	if edit, ok := args[editParam].(map[string]any); ok && !tool.isField(editParam) {
		return s.planEdit(tool, form, edit)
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

func (s *session) planEdit(tool *formTool, form *forms.Form, edit arguments) error {
	properties := tool.InputSchema.(result.Object).Get("properties").(result.Object)
	if err := edit.check(properties.Get(editParam).(result.Object)); err != nil {
		return err
	}
	name := edit.text("field")
	field := form.Fields[tool.params[name]]
	if slices.ContainsFunc(s.plan.Steps, func(step forms.Step) bool { return step.Element == field.Element.Number }) {
		return invalid(editParam, "give either the whole of "+name+" or an edit of it")
	}
	if edit["append"] != true && edit.text("replace") == "" {
		return invalid(editParam, "give append: true, or the passage to replace")
	}
	return s.planPart(field, name, edit)
}

func (s *session) planSubmit(tool *formTool, form *forms.Form, label any) error {
	button := s.searchButton(form)
	switch text, isText := label.(string); {
	case label == nil && !tool.search:
		return nil
	case label == nil:
		s.plan.Submit = always
		if tool.mixed {
			s.plan.Submit = ifSearch
		}
	case !isText:
		return invalid(submitParam, "must be a button's label").With("options", forms.Nearest("", form.ButtonLabels()))
	default:
		var err error
		if button, err = form.Button(text); err != nil {
			return err
		}
		s.plan.Submit = always
	}
	s.aimAt(button)
	return nil
}

// searchButton prefers the button that stands next to the search box.
func (s *session) searchButton(form *forms.Form) forms.Button {
	buttons := form.Buttons()
	if box := slices.IndexFunc(form.Fields, func(f *forms.Field) bool { return f.Element.Role == "searchbox" }); box >= 0 {
		for _, button := range buttons {
			if button.Element != nil && button.Element.Index() > form.Fields[box].Element.Index() {
				return button
			}
		}
	}
	return buttons[0]
}

func (s *session) aimAt(button forms.Button) {
	if s.plan.Button = button.Label; button.Element != nil {
		s.plan.Target = button.Element.Number
	}
}

// pickRow returns the one form whose row the words describe.
func (s *session) pickRow(rows []*forms.Form, wanted string) (*forms.Form, error) {
	texts, around := make([]string, len(rows)), make([]*page.Element, len(rows))
	target := s.Page.ByRef(wanted)
	for i, form := range rows {
		if around[i], texts[i] = form.Element, form.Title()+" "+form.Element.Text(); form.Element.Row() != nil {
			around[i], texts[i] = form.Element.Row(), form.Element.Row().RowText()
		}
		if texts[i] = s.Redactor.Text(texts[i]); target != nil && around[i].Contains(target) {
			return form, nil
		}
	}
	spaced := func(text string) string { return " " + strings.Join(words.Split(words.Fold(text)), " ") + " " }
	phrase, candidates := spaced(wanted), []int(nil)
	terms := strings.Fields(phrase)
	for i, text := range texts {
		text = spaced(text)
		if len(terms) > 0 && !slices.ContainsFunc(terms, func(term string) bool {
			return !strings.Contains(text, " "+term+" ") && (!words.IsUnspaced([]rune(term)[0]) || !strings.Contains(text, term))
		}) {
			candidates = append(candidates, i)
		}
	}
	for _, closer := range []func(int) bool{
		func(i int) bool { return strings.Contains(spaced(texts[i]), phrase) },
		func(i int) bool {
			return around[i].Find(func(e *page.Element) bool { return e.Visibility == page.Visible && spaced(e.Text()) == phrase }) != nil
		},
	} {
		if fewer := slices.DeleteFunc(slices.Clone(candidates), func(i int) bool { return !closer(i) }); len(fewer) > 0 {
			candidates = fewer
		}
	}
	if len(candidates) == 1 {
		return rows[candidates[0]], nil
	}
	problem, options := "no row has those words", []string(nil)
	for i, text := range texts {
		if len(candidates) == 0 || slices.Contains(candidates[:min(len(candidates), 8)], i) {
			options = append(options, s.Label(text, 70)+" (ref "+rows[i].Element.Ref()+")")
		}
	}
	if len(candidates) > 1 {
		problem = "several rows have those words. Add more, or pass a ref"
	}
	return nil, invalid(rowParam, problem).With("options", forms.Nearest(wanted, options))
}
