package synth

import (
	"cmp"
	"net/url"

	"encoding/json"

	"webmcpd/policy"
	"webmcpd/safety/gate"
	"webmcpd/synth/forms"
	"webmcpd/synth/jsondiff"
	"webmcpd/synth/keys"
	"webmcpd/synth/page"
	"webmcpd/synth/reading"
	"webmcpd/synth/result"
)

// Step is the point that a call has reached. Each step comes with a fresh page.
type Step string

// The steps of a call, in order. A read ends at the first.
const (
	// Start brings the agent's arguments.
	Start Step = "start"
	// AfterFill follows the plan's steps. The values are read back and the action judged.
	AfterFill Step = "filled"
	// Intercepted asks about a request that the page started and the shim holds.
	Intercepted Step = "request"
	// Report says what happened, and gets the result.
	Report Step = "report"
	// Relist is no call: it asks for the tools of a page whose forms have changed.
	Relist Step = "tools"
	// Recording is no call either: it brings a gesture that the console records.
	Recording Step = "record"
)

// Call is one step of a tool call.
type Call struct {
	Step Step           `json:"step"`
	Tool string         `json:"tool"`
	Args map[string]any `json:"args"`
	// Plan is the one from the previous reply.
	Plan *Plan `json:"plan"`
	// Partial is set when the page holds only its address, so nothing can be listed from it.
	Partial bool `json:"partial"`
	// Known maps the keys of the registered form tools to their names, which then stay.
	Known map[string]string `json:"known"`
	// Journeys are the latest manifest's, for a relist.
	Journeys []string `json:"journeys"`
	// Fingerprint is what the ref in Args stood for when the agent was given it.
	Fingerprint string `json:"print"`
	// Scrolled is set once the shim has done a Scroll. The page then has the rows that it saw.
	Scrolled bool `json:"scrolled"`
	// MaxResults is the page's own limit for find_on_page.
	MaxResults int `json:"maxResults"`
	// Registered defines the tool if a page script registered it.
	Registered *PageTool   `json:"registered"`
	Last       *LastAction `json:"last"`
	Arrival    Arrival     `json:"arrival"`
	Guard      GuardState  `json:"guard"`
	// Focus is the element that has focus, and OntoFingerprint is Fingerprint for the end of a drag.
	Focus           int    `json:"focus"`
	OntoFingerprint string `json:"ontoPrint"`
	// Download is the latest file, if the agent has yet to hear of it or asks for its text.
	Download *Download `json:"download"`
	// Holding is set after a fill if the page started requests that are now held.
	Holding bool     `json:"holding"`
	Request *Request `json:"request"`
	// Display is the visitor's stored display preferences, for the tools that need them.
	Display json.RawMessage `json:"display"`
	Outcome Outcome         `json:"outcome"`

	Reader Reader `json:"reader"`
	// Gesture comes with the step Recording.
	Gesture *Observation `json:"gesture"`
	// Run is set if the call is a step of one.
	Run *Progress `json:"run"`
	// IsNewAddress is set until the browser has been given this page's places. Memory comes when it is asked for.
	IsNewAddress bool    `json:"isNewAddress"`
	Memory       *Memory `json:"memory"`
}

// Arrival says how the present document was loaded.
type Arrival struct {
	// Time is when its navigation began, in the browser's milliseconds.
	Time float64 `json:"time"`
	// Status is the HTTP status, or 0 if the browser does not tell.
	Status int `json:"status"`
}

// Plan is all that the engine remembers of a call. The shim carries it from step to step.
type Plan struct {
	Tool  string       `json:"tool"`
	Phase phase        `json:"phase,omitempty"`
	Steps []forms.Step `json:"steps,omitempty"`
	// Fields names the field of each step.
	Fields []string `json:"fields,omitempty"`
	// Reserved names the fields that the policy keeps this tool from setting, should one appear during the fill.
	Reserved []string `json:"reserved,omitempty"`
	// Waits counts the rounds of a fill that only waited for the page.
	Waits int `json:"waits,omitempty"`
	// UsedUp is set if the page took a value and emptied its field again.
	UsedUp bool `json:"usedUp,omitempty"`
	// Form, Target and Scope, which holds fields that have no form, are element numbers.
	Scope  int `json:"scope,omitempty"`
	Form   int `json:"form,omitempty"`
	Target int `json:"target,omitempty"`
	// Record holds that form's recordMarks, and RecordKeys its keysMark.
	Record     []string `json:"marks,omitempty"`
	RecordKeys string   `json:"keysMark,omitempty"`
	// Submit says whether the form is sent once it is filled.
	Submit  submitWhen `json:"submit,omitempty"`
	Summary string     `json:"summary,omitempty"`
	// IsDefaultButton is set if the agent named no button.
	IsDefaultButton bool `json:"isDefaultButton,omitempty"`

	Verdict policy.Verdict `json:"verdict"`
	Rule    string         `json:"rule,omitempty"`
	Button  string         `json:"button,omitempty"`
	// Sends is the method and destination, for a simulated result.
	Sends string `json:"sends,omitempty"`
	// Writes is set for an action that is not known to be harmless.
	Writes bool `json:"writes,omitempty"`
	// Pressed is the element that was acted on.
	Pressed int `json:"pressed,omitempty"`
	// Stake is that of the control, and Approved holds those of the writes that the person's answer covers.
	Stake    gate.Stake    `json:"stake,omitempty"`
	Approved []gate.Stake  `json:"approved,omitempty"`
	Link     *ScriptedLink `json:"link,omitempty"`
	// About is the subject of the action, as the page was before it.
	About *About `json:"about,omitempty"`
	// Write describes it to the operator.
	Write *Write `json:"write,omitempty"`
	// Simulated is set once something has been described instead of sent.
	Simulated bool `json:"simulated,omitempty"`
	// Searched holds the words of a search.
	Searched string `json:"searched,omitempty"`
	// Digest stands for the action and its values, Errors for the errors already on the page.
	Digest string   `json:"digest,omitempty"`
	Errors []string `json:"errors,omitempty"`
	// FormKey finds the form again on the next page.
	FormKey string `json:"formKey,omitempty"`
	// Before is the page as the call found it.
	Before *reading.Before `json:"before,omitempty"`
	// Matched names the target if the agent's words were not quite its name. IsOnText is set if they named plain text.
	Matched  string `json:"matched,omitempty"`
	IsOnText bool   `json:"isOnText,omitempty"`
	// Acted is the element that got a key or a gesture.
	Acted int `json:"acted,omitempty"`
	// FollowedIndex is set once a read tool has gone from a sitemap index to its sitemaps.
	FollowedIndex bool `json:"followedIndex,omitempty"`
}

// phase is how far a call has come.
type phase string

const (
	// filling means that fields are being set, and no action has been ruled on.
	filling phase = "filling"
	// acting means that an action or a request has been allowed, or put to the person.
	acting phase = "acting"
)

type submitWhen string

const (
	always   submitWhen = "always"
	ifSearch submitWhen = "ifSearch"
)

// Reply tells the shim what to do next. A call is over once Result is set.
type Reply struct {
	Result result.Object `json:"result,omitempty"`
	Plan   *Plan         `json:"plan,omitempty"`
	// Fill asks for Writes to be carried out or, if there are none, for a wait until the page changes.
	Fill   bool          `json:"fill,omitempty"`
	Writes []forms.Write `json:"writes,omitempty"`
	// Undo asks for the fill to be put back. IfNotUndone is the result if that fails.
	Undo        bool          `json:"undo,omitempty"`
	IfNotUndone result.Object `json:"ifNotUndone,omitempty"`
	Act         *Act          `json:"act,omitempty"`
	// Trail is what the shim keeps of this call, for a later question.
	Trail *Trail `json:"trail,omitempty"`
	// Touched lists the elements to outline.
	Touched  []int     `json:"touched,omitempty"`
	Prepared *Prepared `json:"prepared,omitempty"`
	// Manifest corrects the tool list.
	Manifest *Manifest `json:"manifest,omitempty"`
	// Fingerprints says what each ref in the result stands for.
	Fingerprints map[string]string `json:"prints,omitempty"`
	// Display tells the shim how the page is to look.
	Display any `json:"display,omitempty"`
	// Last replaces the stored record of the last action.
	Last *LastAction `json:"last,omitempty"`
	// Again asks for the call to be started once more, and Steps for a run of calls.
	Again  Again     `json:"again,omitempty"`
	Scroll *Scroll   `json:"scroll,omitempty"`
	Steps  []RunStep `json:"steps,omitempty"`
	// Near is the element that the call will take if a wait brings nothing with exactly its words.
	Near int `json:"near,omitempty"`
	// Recorded answers an Observation.
	Recorded *Recorded `json:"recorded,omitempty"`
	// Seen and Places are for the browser to remember.
	Seen   *Seen   `json:"seen,omitempty"`
	Places []Place `json:"places,omitempty"`

	// Record is set when the call is over.
	Record *Record `json:"-"`
}

// How is the way in which the shim acts.
type How string

// The ways to act.
const (
	Click How = "click"
	// Enter sends a form that has no button, from the field in Act.Element.
	Enter How = "enter"
	// Open goes to Act.URL, and Back does so as the way back.
	Open How = "open"
	Back How = "back"
	// Keys presses Act.Keys.
	Keys How = "keys"
	// Fetch gets Act.Fetch with the visitor's cookies.
	Fetch How = "fetch"
	// Run calls a tool that a page script registered.
	Run How = "run"
	// Nothing only settles the requests that are held, or only asks.
	Nothing How = "nothing"
	// Release, Park and Drop decide an intercepted request.
	Release How = "release"
	Park    How = "park"
	Drop    How = "drop"
)

// Act is one action, and what must come before it.
type Act struct {
	How     How `json:"how"`
	Element int `json:"element,omitempty"`
	Form    int `json:"form,omitempty"`
	// Gesture is set if the agent asked for the pointer, and Keys if it asked for the keyboard.
	Gesture *Gesture      `json:"gesture,omitempty"`
	Keys    []keys.Stroke `json:"keys,omitempty"`
	// Edits is the field whose value they may change.
	Edits int `json:"edits,omitempty"`
	// URL is where a link leads.
	URL   string   `json:"url,omitempty"`
	Fetch []string `json:"fetch,omitempty"`
	// Prompt is set if a person must approve first.
	Prompt *Prompt `json:"prompt,omitempty"`
	// Cleared means that whatever the action sends may go, once any prompt is approved.
	Cleared bool `json:"cleared,omitempty"`
	// Covers lists the controls that the person is shown, and so approves.
	Covers []int `json:"covers,omitempty"`
	// Row is the element whose text must not change while the person decides.
	Row int `json:"row,omitempty"`
	// Remember is what the person may allow for the visit.
	Remember *Allowance `json:"remember,omitempty"`
	// Approval comes back as GuardState.Pending. Confirms is set for a button that only says yes to that one.
	Approval *Approval `json:"approval,omitempty"`
	Confirms bool      `json:"confirms,omitempty"`
	// Commits is set for a button such as Save or Deploy, which sends whatever the page has gathered.
	Commits bool `json:"commits,omitempty"`
	// Guarded is set for a control that runs unasked only because the guard holds what it sends.
	Guarded bool `json:"guarded,omitempty"`
	// Harmless is set for a request that changes nothing that matters, whatever its method.
	Harmless bool `json:"harmless,omitempty"`
	// NoReload is set if loading the page again might repeat an action.
	NoReload bool `json:"noReload,omitempty"`
	// Search asks for the destination to be fetched before it is shown.
	Search bool `json:"search,omitempty"`
}

// Prepared marks a form as left for the person to send.
type Prepared struct {
	Form   int      `json:"form"`
	Button int      `json:"button,omitempty"`
	Needs  []string `json:"needs"`
}

// Request is something that the page tried to send during an action.
type Request struct {
	// Kind is "form", "navigation", "fetch", "beacon", "socket", "image", "worker" or "confirm".
	Kind   string `json:"kind"`
	Method string `json:"method"`
	URL    string `json:"url"`
	// Body is text. A form's entries are URL-encoded.
	Body      string `json:"body"`
	Form      int    `json:"form"`
	Submitter int    `json:"submitter"`
	// Partial is set if Body is only the start of a very long one.
	Partial bool `json:"partial"`
	// Before is the body that the page last wrote to this address, if that was a large one. Unchanged is set in its place if Body is the same.
	Before    string `json:"before"`
	Unchanged bool   `json:"unchanged"`
	// Carries is set if it holds a value that an agent set and nobody approved.
	Carries bool `json:"carries"`
	// Unseen is set for an image that is not in the page.
	Unseen bool `json:"unseen"`
	// AfterDecline is set if a change that the person declined may go with it.
	AfterDecline bool `json:"afterDecline"`
	// Untraced is set if nothing shows that the action set it off.
	Untraced bool `json:"untraced"`
	// Remembered is set if that approval is only a standing allowance.
	Remembered bool `json:"remembered"`
	// Approved is set if a person has approved the action that started it.
	Approved bool `json:"approved"`

	// compared holds the changes from Before, once they have been worked out.
	compared []jsondiff.Change
}

// Outcome is what the shim saw happen.
type Outcome struct {
	// Decision is the person's: "approved", "always", "remembered", "declined" or "timeout". Or the wait
	// ended otherwise: "aborted" by the agent, "changed" values, or the page "unloaded". It is "" if nobody was asked.
	Decision string `json:"decision"`
	// Navigation is the address for which the page is about to leave.
	Navigation string `json:"navigation"`
	// Statuses holds the HTTP status of each write that a script sent, or 0 if none came.
	Statuses []int    `json:"statuses"`
	Alerts   []string `json:"alerts"`
	// Refusal is the question of a confirm() to which the person said no.
	Refusal *string `json:"refusal"`
	// Rejected is set if the browser's validation stopped a submission.
	Rejected bool `json:"rejected"`
	// Blocked is set if a synchronous request or a new window had to be stopped, since it cannot wait.
	Blocked bool `json:"blocked"`
	Moved   bool `json:"moved"`
	// Cover is the element that kept the pointer from its target.
	Cover int `json:"cover"`
	// Unmoved is set if what was dragged onto an element has stayed in its place.
	Unmoved bool `json:"unmoved"`
	// Submits is set if the page left an Enter to the browser, which would now send the field's form.
	Submits bool `json:"submits"`
	// Window is a window that the page opened, or tried to.
	Window *Window `json:"window"`
	// IsLoading is set if the wait ended while the page was still fetching something.
	IsLoading bool `json:"isLoading"`
	// Skipped lists the controls that had left the page when their turn came. Still is set if a wait saw no change.
	Skipped []int `json:"skipped"`
	Still   bool  `json:"still"`
	// Error says why a field could not be set or a registered tool failed.
	Error   string    `json:"error"`
	Output  any       `json:"output"`
	Fetched []Fetched `json:"fetched"`
}

// Fetched is the answer to a GET that a plan asked for.
type Fetched struct {
	URL         string `json:"url"`
	Status      int    `json:"status"`
	ContentType string `json:"contentType"`
	Body        []byte `json:"body"`
	// Hiding holds the shim's rules of the site's stylesheets, and Styles loads them where there is no shim.
	Hiding []string         `json:"hiding"`
	Styles page.StyleLoader `json:"-"`
}

// parse reads a fetched page, whose address is relative to base.
func (f Fetched) parse(base *url.URL) (*page.Page, error) {
	address := cmp.Or(page.ParseURL(base, f.URL), base)
	if f.Styles == nil {
		f.Styles = page.StylesFromRules(address, f.Hiding)
	}
	return page.ParseWithStyles(f.Body, f.ContentType, address, f.Styles)
}

// Record describes a finished call for the audit log. It holds no values.
type Record struct {
	Path     string         `json:"path"`
	Tool     string         `json:"tool"`
	Verdict  policy.Verdict `json:"verdict"`
	Rule     string         `json:"rule"`
	Decision string         `json:"decision"`
	Status   result.Status  `json:"status"`
	Fields   []string       `json:"fields"`
	// Write is for the status page alone. It is nil for a call that only reads.
	Write *Write `json:"-"`
}
