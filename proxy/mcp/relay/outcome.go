package relay

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"sort"

	"webmcpd/safety/secrets"
	"webmcpd/synth/result"
)

// An ending says why a call that left its page has no report from the next.
type ending string

const (
	arrived    ending = ""
	outOfReach ending = "The tab has gone to a page without this site's tools, or was closed."
	neverLeft  ending = "No new page came: the site is still working on it, or the answer was a download. " +
		"get_page_context shows how things stand."
	stillLoading ending = "The next page is not ready. get_page_context will tell the outcome."

	// These two end a call that no page has had.
	neverTaken   ending = "never taken"
	disconnected ending = "disconnected"
)

// These repeat what the view says, so they are kept short.
const (
	maxHeadings = 2
	maxText     = 200
)

// departure is the part of a "navigating" result that still matters on the next page.
type departure struct {
	URL      string         `json:"url"`
	Alerts   []string       `json:"alerts"`
	Values   map[string]any `json:"values"`
	Messages []string       `json:"messages"`
	Found    int            `json:"found"`
	Results  []any          `json:"results"`
	Text     string         `json:"text"`
	// These are a run's.
	Steps     []any `json:"steps"`
	Remaining []any `json:"remaining"`
}

// arrival is the next page's answer to get_page_context.
type arrival struct {
	Status     result.Status `json:"status"`
	Title      string        `json:"title"`
	URL        string        `json:"url"`
	Messages   []string      `json:"messages"`
	LastAction struct {
		Status result.Status `json:"status"`
		Note   string        `json:"note"`
	} `json:"last_action"`
	Headings []any `json:"headings"`
	Regions  []any `json:"regions"`
	Forms    []any `json:"forms"`

	// Download is the file with which the site answered. The engine has redacted it.
	Download json.RawMessage `json:"download"`

	View string        `json:"view"`
	Next result.Cursor `json:"next"`
}

// used returns how much of the budget the call has spent before the next page speaks.
func (c *call) used() int {
	var from departure
	_ = json.Unmarshal(c.Result, &from) // what does not fit is left out
	return result.Length(string(c.Result)) - max(result.Length(from.Text)-maxText, 0)
}

// outcome joins what a call said as it left with what the next page says.
func (c *call) outcome(budget int, end ending) json.RawMessage {
	var from departure
	var to arrival
	// A tool that a page script registered may say anything; what does not fit is left out.
	_ = json.Unmarshal(c.Result, &from)
	_ = json.Unmarshal(c.Arrival, &to)
	if end == arrived && to.Status != result.OK {
		end = stillLoading
	}
	status, message := c.verdict(to, end)
	if from.Remaining != nil {
		status, message = result.Unknown, "The remaining steps did not run, and steps says which earlier ones were sent. "+message
	}
	if to.Messages == nil {
		to.Messages = from.Messages
	}
	if to.View != "" {
		from.Text = secrets.Label(from.Text, maxText)
	}
	if from.Results != nil && message == "" {
		message = "To open one, pass its url to open_page."
	}
	res := result.Result(status).Maybe("message", message).Maybe("url", cmp.Or(to.URL, from.URL)).Maybe("title", to.Title).
		Maybe("alerts", from.Alerts).Maybe("messages", to.Messages).Maybe("text", from.Text)
	if from.Values != nil {
		res = res.With("values", from.Values)
	}
	if to.Download != nil {
		res = res.With("download", to.Download)
	}
	if !fits(res.With("steps", from.Steps), budget) {
		from.Steps = withoutReads(from.Steps)
	}
	res = withAsMany(res, "steps", from.Steps, budget)
	res = withAsMany(res, "remaining", from.Remaining, budget)
	switch {
	case from.Results != nil:
		res = withAsMany(res.With("found", from.Found).With("results", from.Results[:min(len(from.Results), 1)]), "results", from.Results, budget)
	case from.Text == "" && (!c.Writes || status != result.Done):
		res = withAsMany(res, "regions", to.Regions[:min(len(to.Regions), 1)], budget)
		res = withAsMany(res, "forms", to.Forms, budget)
		res = withAsMany(res, "headings", to.Headings[:min(len(to.Headings), maxHeadings)], budget)
	}
	withView := res.Maybe("view", to.View)
	if to.Next != "" {
		withView = withView.With("next", to.Next)
	}
	if fits(withView, budget) {
		res = withView
	}
	return result.JSON(result.Writer{Redactor: secrets.NewRedactor(nil), Budget: budget}.Send(res))
}

// withoutReads makes room for every step, since an agent must learn which were sent.
func withoutReads(steps []any) []any {
	for _, step := range steps {
		entry, _ := step.(map[string]any)
		if entry["status"] == string(result.OK) {
			maps.DeleteFunc(entry, func(key string, _ any) bool { return key != "tool" && key != "status" })
			entry["truncated"] = true
		}
	}
	return steps
}

func (c *call) verdict(to arrival, end ending) (result.Status, string) {
	settled := []result.Status{result.Done, result.Declined, result.Invalid, result.Unknown}
	switch {
	case end == arrived && slices.Contains(settled, to.LastAction.Status):
		return to.LastAction.Status, to.LastAction.Note
	case c.Writes && (end != arrived || !c.Stayed):
		return result.Unknown, "It was sent and may have taken effect: check before repeating it. " + string(end)
	case end == stillLoading:
		return result.Navigating, string(end)
	}
	return result.Done, string(end)
}

func fits(res result.Object, budget int) bool {
	return result.Length(string(result.JSON(res))) <= budget
}

// withAsMany adds as much of a list as the budget has room for.
func withAsMany(res result.Object, key string, list []any, budget int) result.Object {
	count := sort.Search(len(list), func(i int) bool { return !fits(res.With(key, list[:i+1]), budget) })
	if count == 0 {
		return res
	}
	return res.With(key, list[:count])
}
