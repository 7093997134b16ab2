package admin

import (
	"cmp"
	"strconv"

	"webmcpd/synth/result"
)

// badge is a few plain words, and the class that colours them.
type badge struct{ Words, Tone string }

var outcomes = map[result.Status]badge{
	result.OK:          {"Read", ""},
	result.Filled:      {"Filled, not sent", ""},
	result.Done:        {"Done", "good"},
	result.Navigating:  {"Opened a page", ""},
	result.Prepared:    {"Left to the person", ""},
	result.Simulated:   {"Simulated", ""},
	result.Invalid:     {"Not accepted", "warn"},
	result.Declined:    {"Not sent", "warn"},
	result.Stale:       {"The page had changed", "warn"},
	result.Refused:     {"Refused", "bad"},
	result.Unavailable: {"Could not run", "bad"},
	result.Unknown:     {"Outcome unknown", "bad"},
}

var answers = map[string]string{
	"none": "Not asked", "approved": "Approved", "always": "Approved for the visit", "remembered": "Allowed earlier",
	"declined": "Declined", "timeout": "No answer", "aborted": "The agent gave up", "changed": "The values changed", "unloaded": "Left the page",
}

// Outcome says how the call ended. A write that left the page ends with the site's answer to it.
func (c call) Outcome() badge {
	switch {
	case c.Status != result.Navigating || c.Write == nil:
		return cmp.Or(outcomes[c.Status], badge{Words: string(c.Status)})
	case c.Answered == 0:
		return badge{"Sent, no answer seen", ""}
	case c.Answered >= 500:
		return badge{"Failed: " + strconv.Itoa(c.Answered), "bad"}
	case c.Answered >= 400:
		return badge{"Site refused: " + strconv.Itoa(c.Answered), "warn"}
	}
	return badge{"Sent and answered", "good"}
}

// Person says what the person did.
func (c call) Person() string { return cmp.Or(answers[c.Decision], c.Decision) }
