package reading

import (
	"slices"
	"strings"

	"webmcpd/safety/words"
	"webmcpd/synth/page"
)

// isVisitorsText reports whether e lies in a mail, a comment or a record. Whoever wrote that could also choose its classes and roles.
func isVisitorsText(e *page.Element) bool {
	if e.Closest(holdsVisitorsText) != nil {
		return true
	}
	// A field's error stands in the field's cell.
	cell := e.Closest((*page.Element).IsCell)
	return cell != nil && cell.HeaderRow() != nil && cell.Find((*page.Element).IsControl) == nil
}

// holdsVisitorsText reports whether the site marks e as something that a person wrote.
func holdsVisitorsText(e *page.Element) bool {
	isSandboxed := e.Role == "frame" && e.Has("sandbox")
	if e.Role == "log" || e.Role == "feed" || e.Tag == "blockquote" || isSandboxed {
		return true
	}
	if len(e.Node.Attr) == 0 || e.Tag == "body" || e.Tag == "html" {
		return false
	}
	for name := range strings.FieldsSeq(e.Attrs("class", "id")) {
		if namesWriting(words.Split(name)) {
			return !isOutcome(e)
		}
	}
	return isSigned(e)
}

var (
	// writings are the things that visitors write, and passages the parts of one that hold the words.
	writings = strings.Fields("message msg mail email comment chat review reply note issue ticket")
	passages = strings.Fields("text body content part htmlpart bubble subject preview snippet")
	// rendered are the names under which sites show what a visitor has marked up.
	rendered = strings.Fields("markdown markup messagebody mailbody postbody bubble usertext")
)

func namesWriting(name []string) bool {
	if len(name) == 0 {
		return false
	}
	last := name[len(name)-1]
	if len(name) == 1 {
		return slices.Contains(rendered, last) || last == "comment"
	}
	before := name[len(name)-2]
	isSpeaker := before == "chat" || before == "user" || before == "commit"
	isTalk := isSpeaker && (last == "message" || last == "msg")
	isWriting := slices.Contains(writings, before) || slices.Contains(rendered, before)
	return isTalk || isWriting && slices.Contains(passages, last)
}

// isOutcome reports whether e, or the small box around it, says how something ended. A toast has a "message-text" too.
func isOutcome(e *page.Element) bool {
	for around, steps := e, 0; around != nil && steps < 3 && around.Size() < 20; around, steps = around.Parent, steps+1 {
		isDeclared := around.Role == "alert" || around.Role == "status"
		if isDeclared || isError(around) || around.HasHint(noticeWords...) || around.HasHint("alert", "notice", "warning") {
			return true
		}
	}
	return false
}

// isSigned reports a "message" that has an author, which the site's own never have.
func isSigned(e *page.Element) bool {
	if e.Size() > 60 || !e.HasHint("message", "msg", "messages") || isOutcome(e) {
		return false
	}
	isByline := func(d *page.Element) bool { return d.HasHint("author", "sender", "from", "avatar", "byline") }
	before := e.Previous()
	followsShortLine := before != nil && before.Size() < 10
	return e.Find(isByline) != nil || followsShortLine && (isByline(before) || before.Find(isByline) != nil)
}

// isDate reports "Updated 3 May", whose class is also that of a notice of success.
func isDate(e *page.Element) bool {
	return e.HasHint("updated") && (e.Tag == "time" || e.HasHint("on", "at", "last", "date", "time", "by"))
}
