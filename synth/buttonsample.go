package synth

import (
	"webmcpd/synth/forms"
	"webmcpd/synth/page"
)

// sampledButtons is how many of a form's buttons are judged, and how many more if each is of a new kind.
const sampledButtons = 30

// buttonSample picks the buttons of one form that are worth judging. Each verdict reads the whole form.
type buttonSample struct {
	buttons map[*page.Element]bool
	kinds   map[string]bool
	count   int
}

func newButtonSample(form *forms.Form) *buttonSample {
	s := &buttonSample{buttons: map[*page.Element]bool{}, kinds: map[string]bool{}}
	for _, button := range form.Buttons() {
		s.buttons[button.Element] = true
	}
	return s
}

func (s *buttonSample) sends(e *page.Element) bool { return e.IsSubmitter() || s.buttons[e] }

func (s *buttonSample) admits(e *page.Element) bool {
	kind := e.Attrs("name", "class", "formaction", "formmethod")
	if e.Row() == nil {
		kind += " " + e.Name()
	}
	kind = page.WithoutDigits(kind)
	if s.count >= 2*sampledButtons || s.count >= sampledButtons && s.kinds[kind] {
		return false
	}
	s.kinds[kind] = true
	s.count++
	return true
}
