package synth

import (
	"webmcpd/synth/page"
	"webmcpd/synth/reading"
	"webmcpd/synth/result"
)

// isOutOfReach reports whether e is blocked. A form that holds the modal can be used through it.
func isOutOfReach(e *page.Element) bool {
	holdsModal := e.Tag == "form" && e.Page.Modal != nil && e.Contains(e.Page.Modal)
	return e.IsBlocked() && !holdsModal
}

// blockedError refuses to act on something that a person could not reach now.
func (d *document) blockedError() error {
	return result.Fail(result.Invalid, "ref: a person cannot use that now. %s", reading.InTheWay(d.Index))
}
