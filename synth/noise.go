package synth

import (
	"net/http"
	"slices"

	"webmcpd/synth/forms"
	"webmcpd/synth/naming"
	"webmcpd/synth/page"
)

// isWanted reports a tool that the operator or the page has asked for by name.
func (t *formTool) isWanted() bool {
	return t.entry != nil || declaredName(t.rows[0]) != "" || t.rows[0].Element.Has("data-agent-priority")
}

// isNoise reports a form that one click or one set_field serves as well as a tool, which would cost tokens on every page.
func (t *formTool) isNoise() bool {
	form, fields := t.rows[0], t.offered()
	takesText := slices.ContainsFunc(fields, func(f *forms.Field) bool { return f.Kind == forms.Text || f.Kind == forms.Files })
	switch {
	case t.isWanted() || len(t.rows) > 1 || takesText:
		return false
	case len(fields) == 0:
		// The last step of a purchase is worth a tool, and so is a list's command when one row is left.
		purpose := naming.PurposeOf(form.Buttons()[0].Label)
		isRowCommand := purpose == naming.Destroys && form.Element.Row() != nil
		return !t.needsPerson && purpose != naming.Finishes && !isRowCommand
	case !form.HasButton():
		// Jump menus, switches that act at once, and the boxes of a list whose commands are elsewhere.
		return !form.InDialog() && (len(fields) <= 2 || form.Visibility() != page.Visible)
	}
	choosesView := slices.ContainsFunc(fields, func(f *forms.Field) bool { return naming.ChoosesView(f.Label()) || naming.ChoosesView(f.Name()) })
	if form.Visibility() != page.Visible {
		return choosesView && !t.search
	}
	method, _ := form.Target(nil)
	jumps := method == http.MethodGet && naming.SaysGo(form.Buttons()[0].Label)
	return len(fields) == 1 && fields[0].Element.Tag == "select" && (choosesView || jumps)
}

// repeats reports whether the tool is a search that another does too.
func (t *formTool) repeats(other *formTool) bool {
	if !t.search || !other.search || t.mixed || t.isWanted() {
		return false
	}
	form, otherForm := t.rows[0], other.rows[0]
	_, to := form.Target(nil)
	_, otherTo := otherForm.Target(nil)
	if to == nil || otherTo == nil || to.Path != otherTo.Path || t.names[0] != other.names[0] {
		return false
	}
	for _, field := range form.Fields {
		isSame := func(f *forms.Field) bool {
			return f.Name() == field.Name() && (f.Name() != "" || f.Label() == field.Label())
		}
		if !slices.ContainsFunc(otherForm.Fields, isSame) {
			return false
		}
	}
	// Hidden values may say what is searched.
	theirs := otherForm.Params(nil)
	return !slices.ContainsFunc(form.Controls, func(e *page.Element) bool {
		name := e.Attr("name")
		return e.Type() == "hidden" && e.Value() != "" && theirs.Has(name) && !slices.Contains(theirs[name], e.Value())
	})
}

// withoutRepeats keeps one of the searches that do the same: the one with most fields, and of those the first.
func withoutRepeats(tools []*formTool) []*formTool {
	var kept []*formTool
	for _, tool := range tools {
		if slices.ContainsFunc(kept, tool.repeats) {
			continue
		}
		isReplaced := func(earlier *formTool) bool {
			return earlier.repeats(tool) && tool.rows[0].Visibility() == page.Visible
		}
		kept = append(slices.DeleteFunc(kept, isReplaced), tool)
	}
	return kept
}
