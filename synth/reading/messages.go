package reading

import (
	"regexp"
	"slices"
	"strings"

	"webmcpd/synth/forms"
	"webmcpd/synth/page"
)

const maxMessages = 5

// Message is something that the site is telling its visitor, such as "Saved".
type Message struct {
	Text    string
	IsError bool
	// IsNew is set if it appeared during the last action.
	IsNew bool
}

func (m Message) String() string {
	if m.IsError && !strings.HasPrefix(strings.ToLower(m.Text), "error") {
		return "Error: " + m.Text
	}
	return m.Text
}

// Messages returns the page's notices, new ones and errors first.
func Messages(x *forms.Index) []Message {
	var messages []Message
	var outer *page.Element
	for _, e := range x.Page.Elements {
		if outer != nil && outer.Contains(e) || e.Visibility != page.Visible || e.Size() > 400 || !IsMessage(e) || visibleSize(e) > 40 {
			continue
		}
		text := x.Label(e.TextWithout(func(d *page.Element) bool { return d.Visibility > page.Visible || d.Role == "button" }), 240)
		if len(text) < 2 || slices.ContainsFunc(messages, func(m Message) bool { return m.Text == text }) {
			continue
		}
		outer = e
		messages = append(messages, Message{
			Text:    text,
			IsError: !e.HasHint("success") && slices.ContainsFunc(e.Subtree(), func(d *page.Element) bool { return d.Visibility == page.Visible && isError(d) }),
			IsNew:   e.Closest(isChanged) != nil || e.Find(isChanged) != nil,
		})
		if len(messages) == 10*maxMessages {
			break
		}
	}
	slices.SortStableFunc(messages, func(a, b Message) int { return urgency(b) - urgency(a) })
	return messages[:min(len(messages), maxMessages)]
}

func visibleSize(e *page.Element) int {
	size := 0
	for _, d := range e.Subtree() {
		if d.Visibility == page.Visible {
			size++
		}
	}
	return size
}

// Texts returns the messages as an agent reads them.
func Texts(messages []Message) []string {
	texts := []string{}
	for _, message := range messages {
		texts = append(texts, message.String())
	}
	return texts
}

func urgency(m Message) int {
	switch {
	case m.IsNew:
		return 2
	case m.IsError:
		return 1
	}
	return 0
}

func isChanged(e *page.Element) bool { return e.Is(page.Changed) }

func isError(e *page.Element) bool {
	// Some sites keep every outcome in one "errors" component.
	if e.HasHint("success", "updated") {
		return false
	}
	return e.HasHint("error", "errors", "errorbox", "errorlist", "errormsg", "err", "danger", "invalid", "failure", "failed") ||
		isRed(e)
}

var (
	redStyle   = regexp.MustCompile(`(?i)(^|[;\s])color\s*:\s*(red|#f00|#(ff|cc)0000)\s*(;|$)`)
	inBrackets = regexp.MustCompile(`^[(（【\[].{1,16}[)）】\]]$`)
)

// isRed reports red text. A style counts only with an id, as on the labels and validators that a server or script fills in.
func isRed(e *page.Element) bool {
	return e.Tag == "font" && slices.Contains([]string{"red", "#ff0000", "#f00", "#cc0000"}, e.Keyword("color")) ||
		e.Has("style") && e.Has("id") && redStyle.MatchString(e.Attr("style"))
}

// IsMessage reports whether e is a notice of the site, by its role or by what the site calls it.
func IsMessage(e *page.Element) bool {
	declared := e.Role == "alert" || e.Role == "status" || e.Role == "alertdialog" || e.Has("aria-live") && e.Attr("aria-live") != "off"
	if len(e.Node.Attr) == 0 && !declared || e.IsAction() || e.IsControl() || e.Role == "heading" || e.Role == "row" {
		return false
	}
	hinted := isError(e) || e.HasHint("success", "successbox", "flash", "toast", "snackbar", "warningbox") ||
		e.Is(page.Block) && (e.Keyword("class") == "info" ||
			e.HasHint("notice", "message", "messages", "msg", "alert", "warning", "notification", "notify", "updated", "confirmation"))
	if !declared && !hinted || e.Find(func(d *page.Element) bool { return d.IsControl() && d.Visibility <= page.Collapsed }) != nil {
		return false
	}
	if declared {
		return true
	}
	// A price in red, a menu's "Messages" and one of many chat messages are content.
	if e.Closest(func(a *page.Element) bool { return a.IsAction() || a.Role == "navigation" || a.Is(page.Editable) }) != nil {
		return false
	}
	if row := e.Row(); row != nil && row.Find((*page.Element).IsControl) == nil && !e.HasHint("error") || (e.Tag == "font" || isRed(e) && !e.HasHint("error")) && len(e.Text()) < 12 {
		return false
	}
	// So is a remark in red brackets, such as "(required)".
	if isRed(e) && inBrackets.MatchString(e.Text()) {
		return false
	}
	alike := 0
	for other := e.Next(); other != nil && alike < 4 && other.Attr("class") == e.Attr("class"); other = other.Next() {
		alike++
	}
	for other := e.Previous(); other != nil && alike < 4 && other.Attr("class") == e.Attr("class"); other = other.Previous() {
		alike++
	}
	return alike < 4 || isError(e)
}
