package gate

import (
	"slices"
	"strings"

	"webmcpd/policy"
	"webmcpd/safety/secrets"
)

func judgeSubmission(a Action) Judgement {
	switch {
	case a.Destination == nil || a.Form == nil:
		return submission
	case !policy.SameOrigin(a.Page, a.Destination):
		return leavesSite
	case !isGet(a.Method):
		return submission
	case slices.ContainsFunc(a.Form.Entries, a.Form.isChosenAction):
		return chosenAction
	}
	button, to := readName(a.Name), a.Form.addressWithoutTypedText(a)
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
func (f *Form) addressWithoutTypedText(a Action) address {
	typed := map[string]bool{}
	for _, e := range f.Entries {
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
	hasSearchBox, onlyViews, visible := false, true, 0
	for _, e := range f.Entries {
		if !e.isVisible() {
			continue
		}
		if e.Secret != "" && (e.Filled || e.Secret == secrets.Password) {
			return false
		}
		class := classOfKey(e.Name)
		hasSearchBox = hasSearchBox || e.Type == "search" || class == searchKey || e.isTyped() && readName(e.Label+" "+e.Placeholder).startsWith(searches)
		onlyViews = onlyViews && !e.isTyped() && (class == viewingKey || e.Name == "page")
		visible++
	}
	last, _ := to.lastNamed()
	return f.SearchRole || hasSearchBox || button.has(searches) || button.isFamiliar() && purposeWords().Has(a.Name, "showing") ||
		onlyViews && visible > 0 && samePath(a.Page, a.Destination) || readCode(f.Hints).has(searches) || last.has(searches)
}

func buttonActs(a Action, button phrase, to address) bool {
	switch {
	case button.has(destroys) || readCode(a.Hints).has(destroys):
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
// A list's search carries the token of its bulk actions, which is idle while they
// are, and while the list is empty and shows none.
func (f *Form) usesToken(a Action, button phrase, to address) bool {
	if !to.hasToken || f.hasIdleActions() {
		return false
	}
	searchesThisList := button.has(searches) && samePath(a.Page, a.Destination) && len(to.commands()) == 0 &&
		slices.ContainsFunc(f.Entries, func(e Entry) bool { return e.Type == "search" }) &&
		!slices.ContainsFunc(f.Entries, func(e Entry) bool { return e.Type == "checkbox" && e.Filled || e.isChoice() && !e.AtDefault })
	return !searchesThisList
}

// waitsForPerson reports an empty secret or file that is required, or that
// belongs to a login or payment form.
func waitsForPerson(a Action) bool {
	if a.Form == nil {
		return false
	}
	return slices.ContainsFunc(a.Form.Entries, func(e Entry) bool {
		if e.Secret == "" || e.Filled || e.Type == "hidden" {
			return false
		}
		switch e.Secret {
		case secrets.Card:
			return true
		case secrets.Password, secrets.OneTimeCode:
			return e.Required || isLogin(a)
		case secrets.BankAccount:
			return e.Required || purposeOf(a, "payment")
		case secrets.Token, secrets.NationalID, secrets.File:
		}
		return e.Required
	})
}

// isLogin tells a form that is about its password from a profile or settings
// form, in which an empty password means "leave it as it is".
func isLogin(a Action) bool {
	const mostLoginFields, mostSignUpFields = 2, 10
	others, passwords := 0, 0
	for _, e := range a.Form.Entries {
		switch {
		case e.Secret == secrets.Password:
			passwords++
		case e.Secret == "" && e.isTyped():
			others++
		}
	}
	isBare := passwords <= 1 && others <= mostLoginFields && !purposeOf(a, "saving")
	return isBare || others == 0 || others <= mostSignUpFields && purposeOf(a, "login")
}

func purposeOf(a Action, class string) bool {
	return purposeWords().Has(a.Name+" "+a.Form.Hints, class)
}

// NamesSending reports whether a name is that of a button that saves or sends its form.
func NamesSending(name string) bool {
	return purposeWords().Has(name, "saving", "sending") || purposeWords().Whole(name) == "any submission"
}
