// Package gate gives each action its verdict. It judges plain values, never nodes, and does no I/O.
package gate

import (
	"net/url"

	"webmcpd/policy"
	"webmcpd/safety/secrets"
)

// Kind is the way in which an action takes effect.
type Kind int

// The kinds of action.
const (
	// Link follows a link.
	Link Kind = iota
	// Submit sends a form.
	Submit
	// Control presses a button or other element of unknown effect.
	Control
	// Request is a write or navigation that a script started.
	Request
)

// Place is where on its page a link stands.
type Place int

// The places in which links are expected to lead to something to read.
const (
	NoPlace Place = iota
	Navigation
	Breadcrumb
	Pager
	ColumnHeader
	Prose
	RowTitle
)

// An Action is one exact thing that an agent is about to do: this button, these
// values, this destination.
type Action struct {
	Kind Kind
	// Name is the accessible name of the link or button.
	Name string
	// NameIsVisible is false for an icon.
	NameIsVisible bool
	// Icon is the word of an icon that was left out of Name. It counts for the stake alone.
	Icon string
	// Hints holds its id, class, name, value, title and rel, and its icon's class or file name.
	Hints string
	// Destination is nil for a Control. For a GET Submit it includes the query.
	Page, Destination *url.URL
	// Method is in upper case.
	Method string
	Place  Place
	// Surroundings are set for a Link and a Control.
	Surroundings Surroundings
	// Scripted is set by a handler, javascript:, data-method, data-confirm, hx-post and the like.
	Scripted bool
	// Discloses is set for a tab, a summary, and a control with aria-expanded or aria-haspopup.
	Discloses bool
	// OpensDialog is set if the markup says that the control only opens a dialog.
	OpensDialog bool
	// InEditor is set in a dialog that has fields, and InRecord in a row of a table or list.
	InEditor, InRecord bool
	// ByScript is set for a Submit whose button leaves it to a script to send anything.
	ByScript bool
	// Unguarded is set if a script could send in a way that the guard cannot hold.
	Unguarded bool
	// Sent is set for a Request.
	Sent Sent
	// Form is the form that a Submit sends.
	Form *Form
	// Change is the field whose change made a script load the Destination of a Request, if any.
	Change *Change
	// Markup is the verdict that the page asks for, if any.
	Markup      policy.Verdict
	TrustMarkup bool
	// Rule is the operator's first matching rule, if any.
	Rule *policy.Rule
}

// A Change is a field that an agent has just set.
type Change struct {
	// Option is the chosen option's text, or "".
	Option string
	// InRecord is set for a field in a row of a table of data.
	InRecord bool
}

// A Form is a form as it would be sent now.
type Form struct {
	// Hints holds its id, class, name, aria-label and legend.
	Hints      string
	SearchRole bool
	// Entries includes hidden inputs and unticked boxes.
	Entries []Entry
}

// An Entry is one control of a Form and its state.
type Entry struct {
	secrets.Field
	Secret secrets.Secret
	// ValueLabel is the chosen option's text.
	Value, ValueLabel           string
	Filled, Required, AtDefault bool
}

// A Judgement is a verdict and its grounds.
type Judgement struct {
	Verdict policy.Verdict
	// Rule is the source of the operator's rule, or a short id such as "plain-link".
	Rule string
	// Reason is one sentence for a person. It holds no page text.
	Reason string
	// Search is set for a search that runs unasked.
	Search bool
}
