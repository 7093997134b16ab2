package synth

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"webmcpd/synth/reading"
	"webmcpd/synth/result"
)

// LastAction is what the browser keeps of an agent's last action, for the next page. It holds no values.
type LastAction struct {
	Tool   string        `json:"tool"`
	Button string        `json:"button"`
	Status result.Status `json:"status"`
	Note   string        `json:"note,omitempty"`
	Writes bool          `json:"writes,omitempty"`
	// ByPerson is set once the person has sent a form that was prepared for them.
	ByPerson bool `json:"byPerson,omitempty"`
	// Time is stamped by the browser.
	Time    float64  `json:"time"`
	FormKey string   `json:"formKey,omitempty"`
	Errors  []string `json:"errors,omitempty"`
	// Sent holds the digests of the last few writes, so that a repeat can be pointed out.
	Sent []string `json:"sent,omitempty"`
}

const (
	maxSent = 10
	// arrivalWindow is how soon, in milliseconds, a navigation must begin to be the action's own.
	arrivalWindow = 3000
)

// remember returns the record of an action that has ended with this status.
func remember(plan *Plan, in *Call, status result.Status) *LastAction {
	last := &LastAction{Tool: plan.Tool, Button: plan.Button, Status: status, Writes: plan.Writes, FormKey: plan.FormKey, Errors: plan.Errors}
	if in.Last != nil {
		last.Sent = in.Last.Sent[max(len(in.Last.Sent)-maxSent, 0):]
	}
	wasTaken := status == result.Navigating || status != result.Invalid && len(in.Outcome.Statuses) > 0
	if plan.Writes && plan.Digest != "" && wasTaken {
		last.Sent = append(last.Sent, plan.Digest)
	}
	return last
}

// lastAction reports the last action. The page that it led to settles its outcome, which is then to be stored.
func (d *document) lastAction(in *Call, messages []reading.Message) (report result.Object, settled *LastAction) {
	last := in.Last
	if last == nil {
		return nil, nil
	}
	if last.Status == result.Navigating && in.Arrival.Time > last.Time-1 {
		last.Status, last.Note = d.outcomeOf(last, in.Arrival, messages)
		if last.Status == result.Invalid && last.Writes && len(last.Sent) > 0 {
			last.Sent = last.Sent[:len(last.Sent)-1] // what the site refused is no repeat when it is sent again
		}
		if last.ByPerson {
			last.Note = strings.TrimSpace("The person sent the form. " + last.Note)
		}
		settled = last
	} else if last.Status == result.Navigating {
		last.Note = "This is still the old page. The site's answer is yet to come."
	}
	return result.Object{}.With("tool", d.Label(last.Tool, 128)).Maybe("target", d.Label(last.Button, 80)).
		With("status", d.Label(string(last.Status), 12)).Maybe("note", d.Label(last.Note, 200)), settled
}

func (d *document) outcomeOf(last *LastAction, arrival Arrival, messages []reading.Message) (result.Status, string) {
	newError, sameForm := d.hasErrorBeyond(last.Errors), d.hasForm(last.FormKey)
	onlyErrors := len(messages) > 0 && !slices.ContainsFunc(messages, func(m reading.Message) bool { return !m.IsError })
	answered := "The site answered " + strconv.Itoa(arrival.Status) + "."
	switch {
	case math.Abs(arrival.Time-last.Time) > arrivalWindow && last.Writes:
		return result.Unknown, "It was sent, but the page that answered has since been left."
	case math.Abs(arrival.Time-last.Time) > arrivalWindow:
		return result.Done, ""
	case arrival.Status >= 500:
		return result.Unknown, answered + " It may have taken effect: check before repeating it."
	case arrival.Status >= 400:
		return result.Invalid, answered
	case !last.Writes:
		return result.Done, ""
	case newError && sameForm:
		return result.Invalid, "The site shows the form again, with an error."
	case newError || sameForm && onlyErrors:
		return result.Unknown, "It was sent, and the site shows an error: see messages."
	}
	return result.Done, ""
}
