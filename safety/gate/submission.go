package gate

import (
	"slices"
	"strings"

	"webmcpd/policy/web"
	"webmcpd/safety/secrets"
)

func judgeSubmission(a Action) Judgement {
	if a.ByScript && closesEditor(a) {
		return underGuard(a)
	}
	judgement := judgeSentForm(a)
	// A script's button that stands near fields need not send them, unless its name says so.
	saysSending := purposeWords().Has(a.Name, "saving", "any submission") || readName(a.Name).has(adds) || StakeOf(a) != ""
	if a.ByScript && judgement == submission && !saysSending {
		return judgeControl(a)
	}
	return judgement
}

func judgeSentForm(a Action) Judgement {
	switch {
	case a.Destination == nil || a.Form == nil:
		return submission
	case !web.SameOrigin(a.Page, a.Destination):
		return leavesSite
	case !isGet(a.Method) && opensEditor(a):
		return formOpener
	case !isGet(a.Method):
		return submission
	case slices.ContainsFunc(a.Form.Entries, a.Form.isChosenAction):
		return chosenAction
	}
	button, to := readName(a.Name), addressWithoutTypedText(a)
	switch {
	case !a.Form.looksLikeSearch(a, button, to):
		return submission
	case buttonActs(a, button, to):
		return actingName
	case to.sign() > oddCommand || to.sign() == oddCommand && !button.has(searches):
		return actingAddress
	case a.Form.usesToken(a, button, to):
		return carriesToken
	}
	return search
}

// opensEditor reports an Edit button whose form has no fields, and whose command says the same.
func opensEditor(a Action) bool {
	if !readName(a.Name).is(edits) || slices.ContainsFunc(a.Form.Entries, Entry.isVisible) {
		return false
	}
	to := readAddress(a.Destination)
	for _, e := range a.Form.Entries {
		if e.Secret != "" && e.Filled {
			return false
		}
		to.parameters = append(to.parameters, parameter{e.Name, e.Value, classOfKey(e.Name)})
	}
	saysEdit := func(p parameter) bool { return p.value == "edit" }
	return !to.hasToken && to.sign() == noSign && slices.ContainsFunc(to.commands(), saysEdit)
}

func (e Entry) isChoice() bool { return e.Type == "select" || e.Type == "radio" }

func (e Entry) isTyped() bool {
	return !slices.Contains([]string{"hidden", "select", "radio", "checkbox", "submit", "image", "button", "reset", "file"}, e.Type)
}

func (e Entry) isVisible() bool {
	return e.isTyped() || e.isChoice() || e.Type == "checkbox" || e.Type == "file"
}

// listsActions reports a control whose value is a command, as for bulk actions.
func (e Entry) listsActions() bool {
	class := classOfKey(e.Name)
	return e.isChoice() && (class == commandKey || class == "" && classOfKey(e.Label) == commandKey)
}

func (f *Form) hasIdleActions() bool {
	return slices.ContainsFunc(f.Entries, func(e Entry) bool { return e.listsActions() && isIdle(e.Value) })
}

// isChosenAction reports a choice, moved off its default, that makes its form act.
func (f *Form) isChosenAction(e Entry) bool {
	if !e.isChoice() || e.AtDefault || e.Type == "radio" && !e.Filled {
		return false
	}
	if e.listsActions() {
		return !isIdle(e.Value)
	}
	class, key := classOfKey(e.Name), readCode(e.Name)
	if key.startsWith(edits, adds, mayAct) && len(key.words) > 1 && class == stateKey {
		return true
	}
	if class == searchKey || class == viewingKey {
		return false
	}
	return readName(e.ValueLabel).isCommand() && class != stateKey || slices.ContainsFunc(f.Entries, Entry.ticksRecord)
}

func (e Entry) ticksRecord() bool {
	return e.Type == "checkbox" && e.Filled && keyWords().Whole(strings.TrimRight(e.Name, "[]0123456789")) == recordKey
}

// addressWithoutTypedText reads the destination without what was typed into the
// form: a search for "delete" deletes nothing.
func addressWithoutTypedText(a Action) address {
	typed := map[string]bool{}
	for _, e := range a.Form.Entries {
		typed[e.Name] = e.isTyped() && classOfKey(e.Name) != commandKey
	}
	bare := *a.Destination
	bare.RawQuery = ""
	to := readAddress(&bare)
	for _, p := range readParameters(a.Destination.RawQuery) {
		// A front controller that routes by the search box's parameter would take a path for a command.
		if typed[p.key] && (p.key != "q" || !strings.Contains(p.value, "/") || strings.Contains(p.value, " ")) {
			p.value = ""
		}
		to.hasToken = to.hasToken || secrets.IsSecretParameter(p.key, p.value)
		to.parameters = append(to.parameters, p)
	}
	return to
}

func (f *Form) looksLikeSearch(a Action, button phrase, to address) bool {
	visible := slices.DeleteFunc(slices.Clone(f.Entries), func(e Entry) bool { return !e.isVisible() })
	last, _ := to.lastNamed()
	switch {
	case slices.ContainsFunc(visible, Entry.sendsSecret):
		return false
	case f.SearchRole, slices.ContainsFunc(visible, Entry.isSearchBox):
		return true
	case button.has(searches), readCode(f.Hints).has(searches), last.has(searches):
		return true
	case button.isAllListed() && purposeWords().Has(a.Name, "showing"):
		return true
	}
	onlyChoosesView := len(visible) > 0 && all(visible, Entry.choosesView)
	return onlyChoosesView && samePath(a.Page, a.Destination)
}

func (e Entry) sendsSecret() bool { return e.Secret == secrets.Password || e.Secret != "" && e.Filled }

func (e Entry) isSearchBox() bool {
	saysSearch := e.isTyped() && readName(e.Label+" "+e.Placeholder).startsWith(searches)
	return saysSearch || e.Type == "search" || classOfKey(e.Name) == searchKey
}

func (e Entry) choosesView() bool {
	return !e.isTyped() && (classOfKey(e.Name) == viewingKey || e.Name == "page")
}

func buttonActs(a Action, button phrase, to address) bool {
	switch {
	case button.has(destroys) || hintsDestroy(a):
		return true
	case button.has(searches):
		// "Clear filters" searches, but "Save search" does not.
		return button.has(acts) && !button.startsWith(searches) && !slices.Contains(button.words, "reset")
	case purposeWords().Whole(a.Name) == "any submission":
		// It says nothing, so the rest of the form must be beyond doubt.
		return !a.Form.hasIdleActions() && slices.ContainsFunc(a.Form.Entries, func(e Entry) bool { return e.Type == "textarea" || e.Type == "email" })
	case button.has(acts, mayAct, adds, edits):
		return true
	case button.isSymbol || button.has(looks, neutral):
		return false
	}
	// A button of unknown meaning is harmless only if it adds nothing to what Enter would send.
	return slices.ContainsFunc(to.parameters, func(p parameter) bool {
		return p.class != searchKey && !slices.ContainsFunc(a.Form.Entries, func(e Entry) bool { return e.Name == p.key && e.Type != "submit" })
	})
}

// usesToken reports whether the form sends a token that may authorise something.
// A token needs a command or a selection to authorise, so one that merely shares
// a form with the page's search box is idle.
func (f *Form) usesToken(a Action, button phrase, to address) bool {
	if !to.hasToken || f.hasIdleActions() {
		return false
	}
	hasSearchBox := slices.ContainsFunc(f.Entries, func(e Entry) bool { return e.Type == "search" })
	searchesThisPage := hasSearchBox && button.has(searches) && samePath(a.Page, a.Destination)
	return !searchesThisPage || len(to.commands()) > 0 || slices.ContainsFunc(f.Entries, Entry.isSelection)
}

func (e Entry) isSelection() bool {
	return e.Type == "checkbox" && e.Filled || e.isChoice() && !e.AtDefault
}
