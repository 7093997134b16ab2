package reading

import (
	"regexp"
	"slices"
	"strings"

	"webmcpd/safety/words"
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

// WasIn reports whether the message was already on the page before.
func (m Message) WasIn(before *Before) bool {
	return before != nil && slices.Contains(before.Messages, lineDigest(m.Text))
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
		isRead := outer != nil && outer.Contains(e)
		if isRead || e.Visibility != page.Visible || !isShortMessage(e) {
			continue
		}
		isLeftOut := func(d *page.Element) bool {
			return d.Visibility > page.Visible || d.Role == "button" || holdsVisitorsText(d)
		}
		text := x.Label(e.TextWithout(isLeftOut), 240)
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

func isShortMessage(e *page.Element) bool {
	return e.Size() <= 400 && IsMessage(e) && len(page.Filter(e.Subtree(), (*page.Element).IsVisible)) <= 40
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

// The words by which a class or an id tells an outcome.
var (
	successWords = []string{"success", "updated"}
	errorWords   = append(withCompounds("error"), "errors", "err", "danger", "invalid", "failure", "failed")
	// noticeWords mark a notice wherever it stands, and blockWords only on a line of its own.
	noticeWords = append(withCompounds("success"), "flash", "toast", "snackbar")
	blockWords  = append(withCompounds("warning"), "notice", "message", "messages", "msg", "alert", "notification", "notify", "updated", "confirmation")
)

// withCompounds returns a word, and the names that run it into a container's, as "errorbox" does.
func withCompounds(word string) []string {
	return []string{word, word + "box", word + "list", word + "msg"}
}

// isError lets a word of success win, since one component often shows every outcome and is named for errors.
func isError(e *page.Element) bool {
	return !e.HasHint(successWords...) && (e.HasHint(errorWords...) || isRed(e))
}

var (
	redStyle   = regexp.MustCompile(`(?i)(^|[;\s])color\s*:\s*(red|#f00|#(ff|cc)0000)\s*(;|$)`)
	inBrackets = regexp.MustCompile(`^[(（【\[].{1,16}[)）】\]]$`)
)

// isRed reports red text. A style counts only with an id, as on the labels and validators that a server or script fills in.
func isRed(e *page.Element) bool {
	if e.Tag == "font" && slices.Contains([]string{"red", "#ff0000", "#f00", "#cc0000"}, e.Keyword("color")) {
		return true
	}
	return e.Has("style") && e.Has("id") && redStyle.MatchString(e.Attr("style"))
}

// IsMessage reports whether e is a notice of the site, by its role or by what the site calls it.
func IsMessage(e *page.Element) bool {
	isLive := e.Has("aria-live") && e.Attr("aria-live") != "off"
	hasMessageRole := e.Role == "alert" || e.Role == "status" || e.Role == "alertdialog"
	isDeclared := isLive || hasMessageRole
	if !isDeclared && !isNamedAsMessage(e) || isVisitorsText(e) {
		return false
	}
	// Many a toast closes on a click, which does not make it a button.
	isButton := e.IsAction() && !hasMessageRole
	hasOtherRole := isButton || e.IsControl() || e.Role == "heading" || e.Role == "row"
	if hasOtherRole || e.Find(func(d *page.Element) bool { return d.IsControl() && d.Visibility <= page.Collapsed }) != nil {
		return false
	}
	return isDeclared || !isContent(e)
}

func isNamedAsMessage(e *page.Element) bool {
	if len(e.Node.Attr) == 0 {
		return false
	}
	// "info" is part of many names, such as "user-info", and means a notice only by itself.
	isNoticeBlock := e.Is(page.Block) && (e.Keyword("class") == "info" || e.HasHint(blockWords...))
	isNotice := isNoticeBlock && !isDate(e) && !isEmptyState(e)
	return isNotice || isError(e) || e.HasHint(noticeWords...)
}

// isEmptyState reports the fixed text that stands in for an empty list, by a class such as "no-links-msg".
func isEmptyState(e *page.Element) bool {
	return slices.ContainsFunc(strings.Fields(e.Attr("class")), func(class string) bool {
		name := words.Split(class)
		has := func(word string) bool { return slices.Contains(name, word) }
		return slices.ContainsFunc(blockWords, has) && slices.ContainsFunc([]string{"no", "empty", "placeholder"}, has)
	})
}

// isContent reports what only looks like a message: a menu's "Messages", a price in red, a badge, "(required)", or one of many chat messages.
func isContent(e *page.Element) bool {
	if e.Closest(func(a *page.Element) bool { return a.IsAction() || a.Role == "navigation" || a.Is(page.Editable) }) != nil {
		return true
	}
	row := e.Row()
	isInRecord := row != nil && row.Find((*page.Element).IsControl) == nil && !e.HasHint("error")
	isOnlyColoured := e.Tag == "font" || isRed(e) && !e.HasHint("error")
	isRemark := isOnlyColoured && len(e.Text()) < 12 || isRed(e) && inBrackets.MatchString(e.Text())
	isBadge := e.HasHint("badge", "pill", "chip") && !e.HasHint("alert", "toast")
	if isInRecord || isRemark || isBadge {
		return true
	}
	alike := 0
	for other := e.Next(); other != nil && alike < 4 && other.Attr("class") == e.Attr("class"); other = other.Next() {
		alike++
	}
	for other := e.Previous(); other != nil && alike < 4 && other.Attr("class") == e.Attr("class"); other = other.Previous() {
		alike++
	}
	return alike >= 4 && !isError(e)
}
