// Package recording turns what an operator did by hand into a task tool.
//
// The engine writes an Event for each thing that was done, in words that it has checked on that page.
// Compile then drops the detours, makes parameters of the values, and writes the policy's YAML.
package recording

// MaxEvents bounds a recording. It is far more than a task may have, since detours and fields take no step.
const MaxEvents = 300

// Kind says what the operator did.
type Kind string

// The kinds of event.
const (
	Open   Kind = "open"
	Click  Kind = "click"
	Submit Kind = "submit"
	Set    Kind = "set"
	Key    Kind = "key"
	// Omitted is something that no step can do. Its Words say what.
	Omitted Kind = "omitted"
)

// RowParam stands in a Target for the words that pick its row.
const RowParam = "row"

// Target is how a step names its control. Ref and Row are a step's texts, with braces doubled.
type Target struct {
	Ref      string `json:"ref,omitempty"`
	Row      string `json:"row,omitempty"`
	Selector string `json:"selector,omitempty"`
	// Pick is the value of RowParam, and PickLabel the heading of its column.
	Pick      string `json:"pick,omitempty"`
	PickLabel string `json:"pickLabel,omitempty"`
	// Entry is the control's name, if that alone would find it as an entry of a list.
	Entry string `json:"entry,omitempty"`
}

// Event is one thing that the operator did. It holds no secret and no token.
type Event struct {
	ID   int  `json:"id"`
	Kind Kind `json:"kind"`
	Target
	// Element is the control's number in its document.
	Element int `json:"element,omitempty"`
	// Words names the control for the operator, and Heading the place where it is.
	Words   string `json:"words,omitempty"`
	Heading string `json:"heading,omitempty"`
	// How is a gesture other than a click, or a key.
	How string `json:"how,omitempty"`

	// From is the page's address, and Arrived the one that came next. Address is where a link leads, if a task may go straight there.
	From    string `json:"from,omitempty"`
	Arrived string `json:"arrived,omitempty"`
	Address string `json:"address,omitempty"`
	// IsPlain is set for a link that nothing but the browser handles.
	IsPlain bool `json:"isPlain,omitempty"`
	// IsHarmless is set if leaving the event out could lose no change.
	IsHarmless bool `json:"isHarmless,omitempty"`

	// Form is the key of the form that is filled or sent, and Tool the name of that form's tool.
	Form string `json:"form,omitempty"`
	Tool string `json:"tool,omitempty"`
	// IsLogin and IsSearch say what the form is for.
	IsLogin  bool `json:"isLogin,omitempty"`
	IsSearch bool `json:"isSearch,omitempty"`
	// Errors holds the digests of the errors that were on the page. IsRejected is set if the form came back with another.
	Errors     []string `json:"errors,omitempty"`
	IsRejected bool     `json:"isRejected,omitempty"`

	Field *Field `json:"field,omitempty"`
}

// Field is what a Set event gave to a field.
type Field struct {
	// Key names it within its form, or is "" if it must be set by itself.
	Key string `json:"key,omitempty"`
	// Param and Type are those of its parameter. A field with no Param, such as a row's box, always gets Value.
	Param string `json:"param,omitempty"`
	Type  string `json:"type,omitempty"`
	// Options lists what it offers. IsClosed is set if it is likely to offer the same next time.
	Options  []string `json:"options,omitempty"`
	IsClosed bool     `json:"isClosed,omitempty"`
	Required bool     `json:"required,omitempty"`
	// Value is empty if IsMasked: what was entered looked like a secret.
	Value    string `json:"value"`
	IsMasked bool   `json:"isMasked,omitempty"`
	// Appends is set if Value was added to the end of the text that Before describes.
	Appends bool  `json:"appends,omitempty"`
	Before  State `json:"before"`
}

// State stands for what a field holds and offers, without holding either.
type State struct {
	Value   string `json:"value,omitempty"`
	Length  int    `json:"length,omitempty"`
	Options string `json:"options,omitempty"`
}

// Recording is all that is remembered between two gestures. The browser carries it.
type Recording struct {
	Events []Event `json:"events"`
	LastID int     `json:"lastID"`
	// Document and Address tell when the page has changed.
	Document float64 `json:"document"`
	Address  string  `json:"address"`
	// States holds the state of the document's fields, by element number.
	States map[int]State `json:"states"`
	// Active is the control of the field that the operator is working in. The events from PopupFrom on, if any, took place in what it opened.
	Active    int `json:"active"`
	PopupFrom int `json:"popupFrom"`
}

// Add appends an event, unless the recording is full.
func (r *Recording) Add(event Event) {
	if len(r.Events) < MaxEvents {
		r.LastID++
		event.ID, event.From = r.LastID, r.Address
		r.Events = append(r.Events, event)
	}
}

// Last returns the latest event, or an empty one.
func (r *Recording) Last() *Event {
	if len(r.Events) == 0 {
		return &Event{}
	}
	return &r.Events[len(r.Events)-1]
}
