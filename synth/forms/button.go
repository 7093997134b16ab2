package forms

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"webmcpd/safety/gate"
	"webmcpd/synth/page"
	"webmcpd/synth/result"
)

// Button is one meaning with which a form can be sent.
type Button struct {
	// Element is nil for a form that is sent by pressing Enter.
	Element *page.Element
	// Label is clean, short and unique within its form.
	Label string
}

// Buttons returns the form's ways of being sent, the default first. Buttons that
// mean the same, such as a Save above and below, count once.
func (f *Form) Buttons() []Button {
	if f.buttons != nil {
		return f.buttons
	}
	elements := f.reachable((*page.Element).IsSubmitter)
	if len(elements) == 0 {
		elements = f.reachable(func(e *page.Element) bool {
			return e.Role == "button" && e.Type() != "reset" && !e.Has("aria-expanded") && !e.Has("aria-haspopup")
		})
	}
	if f.Element.Keyword("method") == "post" {
		elements = f.withScriptedSenders(elements)
	}
	var labels []string
	seen := map[string]int{}
	for _, e := range elements {
		if f.isRepeated(e) {
			continue
		}
		label := cmp.Or(f.index.Label(firstText(e, buttonText, (*page.Element).Name, (*page.Element).IconName, nameAttribute), 50), "Submit")
		meaning := label + "\x00" + e.Attrs("name", "value", "formaction", "formmethod", "onclick")
		if !e.Has("name") && e.Row() != nil {
			meaning += e.Row().RowText()
		}
		if at, repeated := seen[meaning]; !repeated {
			seen[meaning] = len(f.buttons)
			f.buttons, labels = append(f.buttons, Button{Element: e}), append(labels, label)
		} else if e.Visibility < f.buttons[at].Element.Visibility {
			f.buttons[at].Element = e
		}
	}
	for i, label := range distinguish(labels, func(i int) string {
		e := f.buttons[i].Element
		if row := e.Row(); row != nil && f.Element.Contains(row) && row != f.Element {
			return f.index.Label(row.RowText(), 40)
		}
		if e.Tag == "button" {
			return f.index.Label(e.Attrs("name", "value"), 30)
		}
		return f.index.Label(cmp.Or(e.Attr("name"), e.Attr("id")), 30)
	}) {
		f.buttons[i].Label = label
	}
	if len(f.buttons) == 0 {
		// Enter presses the first submit button, seen or not, so that is the one to judge.
		f.buttons = []Button{{Label: "Submit"}}
		if i := slices.IndexFunc(f.Controls, (*page.Element).IsSubmitter); i >= 0 {
			f.buttons[0].Element = f.Controls[i]
		}
	}
	return f.buttons
}

// withScriptedSenders adds the links and buttons after the last field that send the form by script,
// unless a submit button stands there. A page that is one form may have its only one in its header.
func (f *Form) withScriptedSenders(buttons []*page.Element) []*page.Element {
	last := f.Element
	if len(f.Fields) > 0 {
		last = f.Fields[len(f.Fields)-1].Element
	}
	if slices.ContainsFunc(buttons, func(e *page.Element) bool { return e.IsSubmitter() && e.Index() > last.Index() }) {
		return buttons
	}
	// A form that was opened between table rows holds nothing, so its table stands for it.
	around := f.Element
	if !around.Contains(last) {
		around = cmp.Or(around.Closest(page.Tagged("table")), around)
	}
	for _, e := range around.Descendants() {
		if e.Index() > last.Index() && f.isScriptedSender(e) && !slices.Contains(buttons, e) {
			buttons = append(buttons, e)
		}
	}
	return buttons
}

func (f *Form) isScriptedSender(e *page.Element) bool {
	if e.Tag != "a" && e.Role != "button" || !isReachable(e) || e.Is(page.InWidget) {
		return false
	}
	// The links of a grid sort it, or act on one row.
	if owner := f.index.FormOf(e); owner != nil && owner != f || e.HeaderRow() != nil {
		return false
	}
	isScripted := e.Is(page.HasHandler) || strings.HasPrefix(e.Keyword("href"), "javascript:")
	script := e.Attrs("href", "onclick")
	return isScripted && (sendsForm.MatchString(script) || f.isPassedBy(script) || gate.NamesSending(e.Name()))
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

var sendsForm = regexp.MustCompile(`(?i)(submit|postback\w*)\(`)

func buttonText(e *page.Element) string { return tidy(e.Caption()) }

func nameAttribute(e *page.Element) string { return e.Attr("name") }

// isRepeated reports whether e is the copy, below a table, of a control above it. Long lists
// repeat their controls at the foot, where each needs a name of its own and gets a suffix.
func (f *Form) isRepeated(e *page.Element) bool {
	if f.named == nil {
		f.named = map[string]*page.Element{}
		for _, control := range slices.Backward(f.Controls) {
			f.named[control.Attr("name")] = control
		}
	}
	says := func(c *page.Element) string { return c.Attr("value") + c.Name() + page.Squeeze(c.RawText()) }
	name := e.Attr("name")
	for end := 1; end < len(name); end++ {
		first := f.named[name[:end]]
		isAbove := first != nil && first.Index() < e.Index() && isReachable(first)
		if isAbove && e.HeaderRow() == nil && says(first) == says(e) {
			return slices.ContainsFunc(e.Page.Elements[first.Index():e.Index()], page.Tagged("table"))
		}
	}
	return false
}

func (f *Form) reachable(test func(*page.Element) bool) []*page.Element {
	return slices.DeleteFunc(slices.Clone(f.Controls), func(e *page.Element) bool {
		return !isReachable(e) || e.Is(page.InWidget) || !test(e)
	})
}

// ButtonLabels returns the labels of Buttons.
func (f *Form) ButtonLabels() []string {
	var labels []string
	for _, button := range f.Buttons() {
		labels = append(labels, button.Label)
	}
	return labels
}

// Button returns the button with this label.
func (f *Form) Button(label string) (Button, error) {
	for _, button := range f.Buttons() {
		if loosely(button.Label) == loosely(label) {
			return button, nil
		}
	}
	return Button{}, result.Fail(result.Invalid, "submit: the form has no such button. Pass one of the options.").
		With("field", "submit").With("options", Nearest(label, f.ButtonLabels()))
}
