package synth

import (
	"strings"

	"webmcpd/synth/reading"
	"webmcpd/synth/result"
)

// news is what the site said during a call, and how the page has changed. view is nil if there is nothing to compare with.
type news struct {
	view     *reading.View
	changes  reading.Changes
	messages []reading.Message
	// hasOldError is set for an error that was there before and has been drawn again. It may be this call's answer too.
	hasOldError bool
}

func (r reporter) readNews() news {
	var n news
	if r.plan.Before != nil {
		n.view = r.viewer.comparedView(r.plan)
		n.changes = n.view.Since(r.plan.Before)
	}
	for _, message := range reading.Messages(r.Index) {
		switch {
		case !message.IsNew:
		case !message.WasIn(r.plan.Before), r.mayAnswerAgain(message, n.changes):
			n.messages = append(n.messages, message)
		case message.IsError:
			n.hasOldError = true
		}
	}
	return n
}

// mayAnswerAgain tells a message that the site has given once more from one that it has only rendered again.
func (r reporter) mayAnswerAgain(message reading.Message, changes reading.Changes) bool {
	isSubmission := r.plan.Submit != ""
	if message.IsError {
		return (isSubmission || r.plan.Writes) && !changes.HasDialogGone
	}
	return len(r.outcome.Statuses) > 0 && (isSubmission || changes.HasDialogGone)
}

func (r reporter) withNews(object result.Object, n news) result.Object {
	object = object.Maybe("alerts", r.outcome.Alerts).Maybe("messages", reading.Texts(n.messages))
	if n.view == nil {
		return object
	}
	if len(n.changes.Notes) > 0 {
		object = withNote(object, strings.Join(n.changes.Notes, " "))
	}
	object = object.Maybe("changed", reading.Start(n.changes.Without(n.messages), r.changedRoom()))
	// Some sites also write when they only show another list, so a write alone does not end a job.
	hasWritten := r.plan.Writes && len(r.outcome.Statuses) > 0 && object.Status() == result.Done
	isConfirmed := len(n.messages) > 0 || n.changes.HasDialogGone
	r.viewer.changes, r.viewer.mayBeLast = n.changes, hasWritten && isConfirmed && !n.view.HasDialog()
	limit := r.Budget
	if r.viewer.mayBeLast {
		limit = afterWrite
	}
	if n.changes.IsNewPage || r.outcome.Moved && len(n.changes.Lines) > 0 {
		return r.viewer.withPage(object, limit)
	}
	return withExcerpt(object, n.changes.Excerpt(n.view, min(r.viewer.roomBeside(object), limit)))
}

// changedRoom is for the start of the news, which the view has in full.
func (r reporter) changedRoom() int {
	const remote = 100
	if r.in.Reader.IsRemote {
		return remote
	}
	return r.Budget / 4
}
