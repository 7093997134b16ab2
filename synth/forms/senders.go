package forms

import (
	"cmp"
	"slices"
	"strings"

	"webmcpd/synth/naming"
	"webmcpd/synth/page"
)

// isSubmitButton leaves out a button that submits only because its author gave it no type, and whose script chooses something.
func isSubmitButton(e *page.Element) bool {
	if !e.IsSubmitter() || !isReachable(e) || e.Is(page.InWidget) {
		return false
	}
	return e.Has("type") || e.Has("name") || !choosesOrOpens(e)
}

// senders returns the buttons that send the form: its submit buttons and, unless one of them has the last word, its script buttons.
func (f *Form) senders() []*page.Element {
	submitters := slices.DeleteFunc(slices.Clone(f.Controls), func(e *page.Element) bool {
		return !isSubmitButton(e) || f.isScriptedAside(e)
	})
	isLast := func(e *page.Element) bool { return fieldsBefore(e, f.Fields) == len(f.Fields) }
	isClosed := slices.ContainsFunc(submitters, isLast)
	if isClosed && f.panel == nil {
		return submitters
	}
	candidates := f.scriptButtons()
	if len(submitters) > 0 {
		// A page that is one form may have its only submit button in its header.
		candidates = slices.DeleteFunc(candidates, func(e *page.Element) bool { return !isLast(e) || isClosed && f.Element.Contains(e) })
	}
	scripted := slices.DeleteFunc(slices.Clone(candidates), func(e *page.Element) bool {
		return !isLast(e) || !f.isPassedBy(e.Attrs("href", "onclick"))
	})
	buttons := slices.Concat(submitters, scripted)
	bars := f.index.bars(candidates, f.Fields)
	best := bestBar(bars)
	if best == nil || len(buttons) > 0 && !best.finishes && !best.dismisses {
		return buttons
	}
	others := slices.Concat(scripted, sectionSavers(bars, f.Fields))
	others = slices.DeleteFunc(others, func(e *page.Element) bool { return slices.Contains(best.buttons, e) })
	return slices.Concat(submitters, best.buttons, others)
}

// isScriptedAside reports a button without a type that its script keeps from submitting, such as Cancel or a field's Generate.
func (f *Form) isScriptedAside(e *page.Element) bool {
	if e.Has("type") || e.Has("name") || !e.Is(page.HasHandler) && f.panel == nil {
		return false
	}
	purpose := f.index.purposeOf(e)
	isAside := purpose == naming.Dismisses || purpose == naming.Assists
	return isAside && len(f.Fields) > 0 || purpose == naming.Unknown && isBesideField(e, f.Fields)
}

func (f *Form) scriptButtons() []*page.Element {
	around := f.Scope()
	// A form that was opened between table rows holds nothing, so its table stands for it.
	if len(f.Fields) > 0 && !around.Contains(f.Fields[len(f.Fields)-1].Element) {
		around = cmp.Or(around.Closest(page.Tagged("table")), around)
		if len(around.Descendants()) > maxPanel {
			return slices.DeleteFunc(slices.Clone(f.Controls), func(e *page.Element) bool { return !isScriptButton(e) })
		}
	}
	var buttons []*page.Element
	for _, e := range around.Descendants() {
		if isScriptButton(e) && cmp.Or(f.index.FormOf(e), f) == f {
			buttons = append(buttons, e)
		}
	}
	return buttons
}

// isPassedBy reports a script that hands the form to a function, as in send('order') or send(byId('order'), …).
func (f *Form) isPassedBy(script string) bool {
	for _, name := range []string{f.Element.Attr("id"), f.Element.Attr("name")} {
		_, after, found := strings.Cut(strings.ReplaceAll(script, `"`, "'"), "('"+name+"'")
		if name != "" && found && !strings.HasPrefix(after, ").") {
			return true
		}
	}
	return false
}
