package synth

// A rehearsal finds each step's control as a run would, and stops short of anything that may write.

import (
	"cmp"
	"errors"
	"maps"
	"net/url"
	"slices"
	"strings"

	"webmcpd/policy"
	"webmcpd/safety/gate"
	"webmcpd/synth/forms"
	"webmcpd/synth/page"
	"webmcpd/synth/result"
	"webmcpd/synth/task"
)

// ErrNeedsValue marks a step whose way depends on a parameter that has no value.
var ErrNeedsValue = errors.New("the step needs a value")

// Rehearsal follows the steps of one task.
type Rehearsal struct {
	Engine *Engine
	// filled holds the names of the fields that earlier steps have set.
	filled []string
}

// Move is what a step would do on a page.
type Move struct {
	// Writes is set if the step may write, or would ask the person.
	Writes bool
	// Opens is the address that it loads, if that is known beforehand.
	Opens *url.URL
	// Tool and Args carry it out in a browser, with the values that are known. Tool is "" if there is nothing to do.
	Tool string
	Args map[string]any
	// OnlyFills is set if it presses nothing, and LacksValues if it sends a value that is not known.
	OnlyFills, LacksValues bool
}

// Step returns a step's move, or why a run would stop at it. The step comes from task.Sample.
// With an error, the move may still be a fill that could bring a missing field onto the page.
func (r *Rehearsal) Step(p *page.Page, step task.Step) (Move, error) {
	d := r.Engine.read(p)
	d.LearnLinks()
	args := arguments(step.Args)
	switch {
	case step.Tool == openPageName:
		return rehearseOpening(d, args.text("url"))
	case r.Engine.onlyReads(step.Tool) && step.Tool != readTargetName:
		return Move{}, nil
	case !(policy.Step{Tool: step.Tool}).IsBuiltin():
		return r.rehearseFormTool(d, step)
	case step.Tool == pressKeyName:
		return r.rehearseKey(d, step)
	}
	values, _ := args["values"].(map[string]any)
	e, err := d.rehearseAim(step, values)
	if err != nil || step.Tool == readTargetName {
		return Move{}, err
	}
	if step.Tool == "set_field" {
		return r.rehearseField(d, e, args)
	}
	form := d.formAt(e)
	fields := form
	if form == nil || e.IsAction() && d.submittedBy(e) == nil {
		fields = d.fieldsAround(e, values)
	}
	known, err := r.checkValues(fields, values)
	if err != nil || step.Tool == "fill_form" {
		return fillMove(fields, known), err
	}
	move := Move{Tool: step.Tool, Args: maps.Clone(step.Args), LacksValues: len(known) < len(values)}
	move.Args["ref"] = e.Ref()
	delete(move.Args, "values")
	if len(known) > 0 {
		move.Args["values"] = known
	}
	if field := d.FieldOf(e); field != nil && step.Tool != "submit_form" {
		r.filled = append(r.filled, field.Name())
		move.OnlyFills = true
		return move, nil
	}
	if e.IsAction() || form == nil || step.Tool != "submit_form" {
		return r.rehearsePress(move, judge{d}.click(e), d.submittedBy(e))
	}
	return r.rehearsePress(move, judge{d}.submit(form, searchButton(form).Element, nil), form)
}

func rehearseOpening(d *document, text string) (Move, error) {
	address := page.ParseURL(d.Page.URL, text)
	if task.IsUnknown(text) || address == nil {
		return Move{}, ErrNeedsValue
	}
	judged := judge{d}.waypoint(address)
	if judged.Verdict == policy.Deny {
		return Move{}, bareRuling(judged).refusal
	}
	return Move{Writes: judged.Verdict != policy.Allow || gate.Acts(address), Opens: address}, nil
}

// rehearseAim takes any row for a step whose row is not known.
func (d *document) rehearseAim(step task.Step, values map[string]any) (*page.Element, error) {
	builtins := builtinTable(d.policy)
	use := builtins[slices.IndexFunc(builtins, func(tool Tool) bool { return tool.Name == step.Tool })].use
	prefers := d.takes(values)
	if step.Aim == nil {
		return d.lookUpAmong(arguments(step.Args).text("ref"), "", use, prefers)
	}
	if !task.IsUnknown(step.Aim.Words + step.Aim.Row) {
		return d.aimAt(*step.Aim, use, prefers)
	}
	if step.Aim.OwnWords+step.Aim.Selector == "" {
		return nil, ErrNeedsValue
	}
	a, err := d.newAimer(task.Aim{OwnWords: step.Aim.OwnWords, Selector: step.Aim.Selector}, use, prefers)
	if err != nil {
		return nil, err
	}
	found := a.find()
	if len(found) == 0 && a.OwnWords != "" {
		// Its name may repeat its row, as in "Select Blue mug".
		found = a.scan(func(e *page.Element) bool {
			return a.matches(e) && e.IsOperable() && strings.HasPrefix(strings.ToLower(e.Name()), strings.ToLower(a.OwnWords)+" ")
		})
	}
	if len(found) == 0 {
		return nil, result.Fail(result.Invalid, "No row on this page has that control.")
	}
	return found[0], nil
}

// checkValues returns the values that are known and accepted, and the first problem with a field.
func (r *Rehearsal) checkValues(form *forms.Form, values map[string]any) (known map[string]any, problem error) {
	known = map[string]any{}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		field, err := form.Field(key)
		if err == nil {
			err = r.checkValue(field, key, values[key])
		}
		if err == nil && !task.IsUnknown(values[key]) {
			known[key] = values[key]
		}
		problem = cmp.Or(problem, err)
	}
	return known, problem
}

func (r *Rehearsal) checkValue(field *forms.Field, key string, value any) error {
	r.filled = append(r.filled, field.Name())
	switch {
	case field.Lock() == "disabled": // another value may enable it
		return nil
	case task.IsUnknown(value):
		return field.CheckSettable(key)
	}
	_, err := field.Set(key, value, false)
	return err
}

func fillMove(form *forms.Form, known map[string]any) Move {
	if len(known) == 0 {
		return Move{}
	}
	return Move{Tool: "fill_form", Args: map[string]any{"ref": form.Element.Ref(), "values": known}, OnlyFills: true}
}

func (r *Rehearsal) rehearseField(d *document, e *page.Element, args arguments) (Move, error) {
	field := d.FieldOf(e)
	if field == nil {
		return Move{}, result.Fail(result.Invalid, "That is not a field that an agent can set.")
	}
	err := r.checkValue(field, field.Label(), args["value"])
	if err != nil || task.IsUnknown(args["value"]) {
		return Move{}, err
	}
	return Move{Tool: "set_field", Args: map[string]any{"ref": e.Ref(), "value": args["value"]}, OnlyFills: true}, nil
}

func (r *Rehearsal) rehearseKey(d *document, step task.Step) (Move, error) {
	move := Move{Tool: step.Tool, Args: maps.Clone(step.Args)}
	if step.Aim == nil && step.Args["ref"] == nil {
		return move, nil
	}
	e, err := d.rehearseAim(step, nil)
	if err == nil {
		move.Args["ref"] = e.Ref()
	}
	return move, err
}

// rehearsePress judges a click. form is the one that it sends, or nil.
func (r *Rehearsal) rehearsePress(move Move, judged Judged, form *forms.Form) (Move, error) {
	if judged.Verdict == policy.Deny {
		return Move{}, bareRuling(judged).refusal
	}
	if form != nil && !form.Element.SkipsValidation() && !judged.Element.Has("formnovalidate") {
		for _, field := range form.Settable() {
			isNeeded := field.Element.Has("required") && field.Element.Visibility == page.Visible && !field.DependsOnChoice()
			if isNeeded && !field.Filled() && field.Kind != forms.Files && !slices.Contains(r.filled, field.Name()) {
				return Move{}, result.Fail(result.Invalid, "The form requires %s, which the task does not set.", forms.Quote(field.Label()))
			}
		}
	}
	move.Writes = judged.Verdict != policy.Allow || judged.mayWrite() || gate.Acts(judged.Destination) && !judged.Search
	if judged.Kind == gate.Link && !judged.isGuarded() && !judged.Discloses {
		move.Opens = judged.Destination
	}
	return move, nil
}

func (r *Rehearsal) rehearseFormTool(d *document, step task.Step) (Move, error) {
	tool := listTools(r.Engine, d, previousList{}).byName[step.Tool]
	if tool == nil {
		return Move{}, result.Fail(result.Invalid, "This page does not have that tool's form.")
	}
	form, values := tool.rows[0], map[string]any{}
	for key, value := range step.Args {
		switch more, isObject := value.(map[string]any); {
		case tool.isField(key):
			values[form.Fields[tool.params[key]].Element.Ref()] = value
		case key == valuesParam && isObject:
			maps.Copy(values, more)
		case !slices.Contains([]string{submitParam, rowParam, valuesParam, editParam}, key):
			values[key] = value
		}
	}
	known, err := r.checkValues(form, values)
	label := arguments(step.Args).text(submitParam)
	if err != nil || label == "" && !tool.search {
		return fillMove(form, known), err
	}
	button := searchButton(form)
	if label != "" {
		button, err = form.Button(label)
		if err != nil {
			return Move{}, err
		}
	}
	args := map[string]any{"ref": cmp.Or(button.Element, form.Element).Ref(), "values": known}
	move := Move{Tool: "submit_form", Args: args, LacksValues: len(known) < len(values)}
	return r.rehearsePress(move, judge{d}.submit(form, button.Element, nil), form)
}
