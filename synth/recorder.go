package synth

// The recorder is shown the page at each of the operator's gestures, before the page has answered it.
// It first notes what the gesture before has done, which is a new address or a new value, and then the gesture itself.

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"webmcpd/policy"
	"webmcpd/policy/web"
	"webmcpd/safety/gate"
	"webmcpd/safety/secrets"
	"webmcpd/synth/forms"
	"webmcpd/synth/page"
	"webmcpd/synth/reading"
	"webmcpd/synth/recording"
)

// Observation is a message of the console's recorder: one gesture of the operator.
type Observation struct {
	// Kind is "press", "double", "right", "key", "drag" or "cancel", or "look" for none.
	// After the recording has ended it is "edit" or "try", which come without a page.
	Kind string `json:"kind"`
	Key  string `json:"key"`
	// Path numbers the element and those around it, and Lifted the nearest of them that lies over the page.
	Path   []int `json:"path"`
	Lifted int   `json:"lifted"`
	// Typed numbers the elements that have had input since the last gesture.
	Typed [][]int `json:"typed"`
	// Document tells one document from the next. ByOperator is set if the browser, and not the page, led to this address.
	Document   float64 `json:"document"`
	ByOperator bool    `json:"byOperator"`

	Recording recording.Recording `json:"recording"`
	Edits     recording.Edits     `json:"edits"`
	// Values are the arguments to try the tool with.
	Values map[string]string `json:"values"`
}

// Recorded answers an Observation.
type Recorded struct {
	Recording *recording.Recording `json:"recording"`
	Draft     recording.Draft      `json:"draft"`
	// Steps are those to try.
	Steps []RunStep `json:"steps,omitempty"`
}

func (*Recorded) isNext() {}

type recorder struct {
	*call
	*recording.Recording
	gesture *Observation
}

func record(c *call) (next, error) {
	gesture := cmp.Or(c.in.Gesture, &Observation{})
	r := recorder{c, &gesture.Recording, gesture}
	if !c.in.Partial {
		r.noteArrival()
		r.noteRejection()
		r.noteValues()
		r.noteGesture()
	}
	isBuiltin := func(name string) bool {
		return slices.ContainsFunc(builtinTable(c.policy), func(tool Tool) bool { return tool.Name == name })
	}
	recorded := &Recorded{Recording: r.Recording, Draft: recording.Compile(r.Recording, gesture.Edits, isBuiltin)}
	if gesture.Kind != "try" {
		return recorded, nil
	}
	var err error
	recorded.Steps, err = recorded.Draft.Steps(gesture.Values, c.Page.URL)
	return recorded, err
}

// cleanAddress returns an address on the site without its origin, or "" if it holds a token or a secret.
func (r recorder) cleanAddress(short string) string {
	hasSecret := r.Redactor.Text(short) != short || strings.Contains(secrets.Unescape(short), secrets.Mask) || len(secrets.URLTokens(short)) > 0
	if hasSecret || !strings.HasPrefix(short, "/") || strings.HasPrefix(short, "//") {
		return ""
	}
	return short
}

func (r recorder) noteArrival() {
	short := r.Page.Short(r.Page.URL)
	shown := r.Redactor.Text(short)
	isNewDocument := r.Document != r.gesture.Document
	if !isNewDocument && shown == r.Address {
		return
	}
	r.Document, r.Address = r.gesture.Document, shown
	if isNewDocument {
		r.States, r.Active = nil, 0
	}
	if r.LastID == 0 || r.gesture.ByOperator {
		r.Add(recording.Event{Kind: recording.Open, Address: r.cleanAddress(short)})
	} else if last := r.Last(); isNewDocument || last.Kind != recording.Set {
		last.Arrived = shown
	}
}

// noteRejection marks a form that has come back with an error. Sending it again then replaces this attempt.
func (r recorder) noteRejection() {
	last := r.Last()
	if last.Kind == recording.Submit && r.hasForm(last.Form) && r.hasErrorBeyond(last.Errors) {
		last.IsRejected = true
	}
}

// elementOn returns the first element of a path that the page has, or nil.
func (r recorder) elementOn(path []int) *page.Element {
	for _, number := range path {
		if e := r.Page.ByNumber(number); e != nil {
			return e
		}
	}
	return nil
}

func (r recorder) noteGesture() {
	e := r.elementOn(r.gesture.Path)
	if e == nil {
		return
	}
	control := r.controlAt(e)
	switch kind := r.gesture.Kind; {
	case kind == "drag" || kind == "cancel":
		r.takeBack(clickTarget(e))
	case kind == "key":
		r.noteKey(e, control)
	case control != nil && r.isInPopup(e):
	case control != nil:
		r.activate(control)
	case clickTarget(e).IsAction() && !clickTarget(e).IsDisabled():
		r.notePress(clickTarget(e))
	}
}

// takeBack removes the press that has turned out to begin a drag or a scroll.
func (r recorder) takeBack(e *page.Element) {
	if last := r.Last(); last.Element != e.Number || last.Kind == recording.Set {
		return
	}
	r.Events = r.Events[:len(r.Events)-1]
	if r.gesture.Kind == "drag" && !e.IsLink() {
		r.omit("Dragging " + r.quoted(e) + " was left out. To keep it, add a step with how: drag.")
	}
}

func (r recorder) omit(why string) { r.Add(recording.Event{Kind: recording.Omitted, Words: why}) }

func (r recorder) quoted(e *page.Element) string {
	return "“" + cmp.Or(r.Label(e.ShownName(), 60), e.Tag) + "”"
}

func (r recorder) noteKey(e, control *page.Element) {
	key, field := r.gesture.Key, r.FieldOf(cmp.Or(control, e))
	isForWidget := field != nil && (field.Kind >= forms.Toggle || control.Widget().List != nil)
	switch {
	case isForWidget && !strings.Contains(key, "+"):
		if !r.isInPopup(e) {
			r.activate(control)
		}
	case key == "Escape" && r.Active != 0:
	case key == "Escape" || strings.Contains(key, "+"):
		r.Active = 0
		event := recording.Event{Kind: recording.Key, How: key}
		if control != nil {
			event.Target, _ = r.targetOf(control, reading.ForValue) // without one, the key goes to the focus
		}
		r.Add(event)
	case field != nil && key == "Enter" && !field.IsLongText():
		r.noteEnter(field)
	case field == nil && e.IsAction() && (key == "Enter" || !e.IsLink()):
		r.notePress(e)
	}
}

func (r recorder) noteEnter(field *forms.Field) {
	form := field.Form
	if form != nil && form.Element.Tag == "form" && form.HasButton() {
		at := slices.IndexFunc(form.Controls, (*page.Element).IsSubmitter)
		if at >= 0 && form.Controls[at].Visibility < page.NotRendered {
			r.notePress(form.Controls[at])
			return
		}
	}
	r.Active = 0
	target, isNamed := r.targetOf(field.Element, reading.ForValue)
	event := recording.Event{Kind: recording.Key, How: "Enter", Target: target}
	if form != nil {
		event.IsLogin, event.IsSearch = isLogin(form), r.judge.submit(form, nil, nil).Search
		event.IsHarmless = event.IsSearch
	}
	if isNamed || event.IsLogin {
		r.Add(event)
	}
}

// isLogin reports a form that asks for a password and little else.
func isLogin(form *forms.Form) bool {
	passwords, texts := 0, 0
	for _, field := range form.Fields {
		if field.Secret == secrets.Password {
			passwords++
		} else if field.Kind == forms.Text {
			texts++
		}
	}
	const mostTexts = 3
	return passwords == 1 && (texts <= 1 || texts <= mostTexts && gate.NamesLogin(form.Buttons()[0].Label))
}

func (r recorder) notePress(e *page.Element) {
	judged, form := r.judge.click(e), r.submittedBy(e)
	if form != nil && r.checkReady(form, e, false) != nil {
		return // the browser will not send it
	}
	r.followPopup(e, judged)
	event := recording.Event{Kind: recording.Click, Element: e.Number, Words: r.Label(e.ShownName(), 60), Heading: r.Label(r.Page.Title, 60)}
	use := reading.ForClick
	if form != nil && r.gesture.Kind != "double" && r.gesture.Kind != "right" {
		use = reading.ForForm
		r.describeSubmit(&event, form, judged)
	} else {
		r.describeClick(&event, judged)
	}
	var isNamed bool
	event.Target, isNamed = r.targetOf(e, use)
	switch {
	case e.Visibility == page.Withheld || judged.Verdict == policy.Deny:
		r.omit("A control that the policy keeps from agents was left out.")
	case !isNamed && event.Address == "" && !event.IsLogin:
		r.omit("Nothing tells " + r.quoted(e) + " from other controls, so it was left out. Add a step with a selector for it.")
	default:
		r.addPress(event)
	}
}

// addPress lets a double click replace the two clicks that it began as.
func (r recorder) addPress(event recording.Event) {
	for event.How == "double" && r.Last().Kind == recording.Click && r.Last().How == "" && r.Last().Target == event.Target {
		r.Events = r.Events[:len(r.Events)-1]
	}
	r.Add(event)
}

func (r recorder) describeSubmit(event *recording.Event, form *forms.Form, judged Judged) {
	event.Kind = recording.Submit
	event.Form = formKey(form)
	event.Tool = r.tools().toolOf(form)
	event.Heading = cmp.Or(r.Label(form.Title(), 60), event.Heading)
	event.IsSearch, event.IsLogin = judged.Search, isLogin(form)
	event.IsHarmless = judged.Search
	event.Errors = r.errorDigests()
}

func (r recorder) describeClick(event *recording.Event, judged Judged) {
	if r.gesture.Kind == "double" || r.gesture.Kind == "right" {
		event.How = r.gesture.Kind
		return
	}
	rule := judged.ByDefault().Rule
	isLink := judged.Kind == gate.Link && judged.Method == http.MethodGet && web.SameOrigin(r.Page.URL, judged.Destination)
	event.IsPlain = isPlainLink(judged) && !judged.Scripted && rule == "plain-link" && r.isInTopDocument(judged.Element)
	event.IsHarmless = isPlainLink(judged) && rule != gate.GuardedRule || rule == gate.DisclosureRule
	mayOnlyLead := judged.Verdict == policy.Allow || rule == "unknown-link"
	if isLink && mayOnlyLead && rule != "anchor" && r.judge.waypoint(judged.Destination).Verdict == policy.Allow {
		event.Address = r.cleanAddress(r.Page.Short(judged.Destination))
	}
}

// isInTopDocument reports a link that is in no frame, and opens in none.
func (r recorder) isInTopDocument(link *page.Element) bool {
	return link.Attr("target") == "" && link.Closest(page.Tagged("frame", "iframe")) == nil
}
