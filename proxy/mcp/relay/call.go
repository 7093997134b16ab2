package relay

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"webmcpd/proxy/mcp/store"
	"webmcpd/synth/result"
)

// Timeouts says how long a call waits for each thing that may never happen.
type Timeouts struct {
	// Absence is the wait for the next page once one has gone, and for a store that does not answer.
	Absence time.Duration
	// Departure is the wait for a page to go. After a download from another origin it never does, and nobody can tell.
	Departure time.Duration
	// Pickup is the wait for a page that is there to take a call.
	Pickup time.Duration
	// Poll is how long a tab's request for work is held. A tab that is silent for two of them is lost.
	Poll time.Duration
	// Answer is how long a client's request is held. A call that takes longer goes on, and is Pending.
	Answer time.Duration
	// Heartbeat is the longest silence on a client's stream.
	Heartbeat time.Duration
	// AccessToken is how long an OAuth client's token lasts before it must be refreshed.
	AccessToken time.Duration
}

// DefaultTimeouts keeps every wait below the minute after which clients and front proxies give up.
var DefaultTimeouts = Timeouts{
	Absence:     5 * time.Second,
	Departure:   15 * time.Second,
	Pickup:      20 * time.Second,
	Poll:        20 * time.Second,
	Answer:      45 * time.Second,
	Heartbeat:   15 * time.Second,
	AccessToken: time.Hour,
}

const (
	maxCalls = 16
	// maxCallTime is more than two approvals take.
	maxCallTime = 5 * time.Minute
	// keepTime is how long a client can come back for an outcome.
	keepTime = 10 * time.Minute
	// maxDialogTime is how long a site's own confirm(), which stops every script, may keep a page silent.
	maxDialogTime = 2 * time.Minute
	// progressInterval is how often a call that is still waiting says so.
	progressInterval = 5 * time.Second
)

// Stage is how far a call has come.
type Stage string

// The stages of a call, in order.
const (
	queued  Stage = "queued"
	Running Stage = "running"
	// Waiting is for the person's approval.
	Waiting Stage = "waiting"
	// Leaving has a "navigating" result, and is held for the next page.
	Leaving Stage = "leaving"
	// arriving has asked the next page how things stand.
	arriving Stage = "arriving"
	finished Stage = "finished"
)

// Request is a client's call.
type Request struct {
	// ID is unique. Handle names the client's request, should it cancel.
	ID     string          `json:"id"`
	Handle string          `json:"handle,omitempty"`
	Tool   string          `json:"tool"`
	Args   json.RawMessage `json:"args,omitempty"`
}

// digest is the same for calls that differ only in how their arguments are written.
func (r Request) digest() string {
	var args any
	decoder := json.NewDecoder(bytes.NewReader(r.Args))
	decoder.UseNumber()
	_ = decoder.Decode(&args) // the SDK has checked that it is JSON
	return hash(string(result.JSON([]any{r.Tool, args})))
}

type call struct {
	Request
	Digest  string    `json:"digest,omitempty"`
	Stage   Stage     `json:"stage"`
	Started time.Time `json:"started"`
	// Since is when the call reached its stage.
	Since time.Time `json:"since"`
	// Page is the one that the call was given to.
	Page      int64 `json:"page"`
	Cancelled bool  `json:"cancelled,omitempty"`
	// Writes is set if a departure is not known to be harmless, and Stayed if the page has outlasted it.
	Writes bool `json:"writes,omitempty"`
	Stayed bool `json:"stayed,omitempty"`
	// Result is the tool's own, and Arrival the next page's context.
	Result  json.RawMessage `json:"result,omitempty"`
	Arrival json.RawMessage `json:"arrival,omitempty"`
	// Progress is set if the call has steps to run on the next page. Leg counts the pages that it has left.
	Progress json.RawMessage `json:"progress,omitempty"`
	Leg      int             `json:"leg,omitempty"`
	// End is set if the call finished because a page never came.
	End ending `json:"end,omitempty"`
	// Kept is set once the call has asked the person or outlasted its request. Its outcome
	// then stays for a while, and Collected says whether the client has had it.
	Kept      bool `json:"kept,omitempty"`
	Collected bool `json:"collected,omitempty"`
}

// awaitsClient reports whether the call may change something of which its client has not been told.
func (c *call) awaitsClient() bool {
	return c.Kept && !c.Collected && !c.Cancelled && statusOf(c.Result) != result.OK
}

// isComplete reports whether a page has told the call's outcome, which nothing can then change.
func (c *call) isComplete() bool { return c.Stage == finished && c.End == arrived }

func statusOf(res json.RawMessage) result.Status {
	var head struct{ Status result.Status }
	_ = json.Unmarshal(res, &head) // anything else has no status
	return head.Status
}

func (c *call) setStage(stage Stage) { c.Stage, c.Since = stage, time.Now() }

// jobID differs for each page, since a page that stays must take the call anew.
func (c *call) jobID() string { return c.ID + strings.Repeat(nextLeg, c.Leg) }

func (c *call) isInPage() bool { return c.Stage == Running || c.Stage == Waiting }

func (r *record) call(id string) *call {
	if i := slices.IndexFunc(r.Calls, func(c *call) bool { return c.ID == id }); i >= 0 {
		return r.Calls[i]
	}
	return nil
}

// drop forgets a call. One that a page is running stays, so that the page hears that it is to stop.
func (r *record) drop(c *call) {
	c.Cancelled = true
	r.Calls = slices.DeleteFunc(r.Calls, func(other *call) bool { return other == c && !c.isInPage() })
}

func (p Pairing) isGone(r *record) bool {
	silence := 2 * p.Timeouts.Poll
	if slices.ContainsFunc(r.Calls, (*call).isInPage) {
		silence += maxDialogTime
	}
	return !r.Left.IsZero() && time.Since(r.Left) > p.Timeouts.Absence || time.Since(r.LastSeen) > silence
}

// The failures that are the relay's own.
var (
	errNoSuchCall   = result.Fail(result.Invalid, "No such call is kept: outcomes stay for ten minutes. Check the page before repeating it.")
	errDisconnected = result.Fail(result.Unavailable, "The connection to the tab has ended. Nothing was done. Ask the person to connect again.")
	errTooMany      = result.Fail(result.Unavailable, "Too many calls are under way. Nothing was done. Wait for them to end.")
	errLost         = result.Fail(result.Unknown, "Contact with the tab was lost during the call. It may have taken effect: check before repeating it.")
	// ErrNoStore is the answer to a call while the store cannot be reached.
	ErrNoStore = result.Fail(result.Unavailable, "The server cannot reach its store of pairings (Redis). Nothing was done. Try again later.")
)

func (p Pairing) errNoTab() *result.Failure {
	return result.Fail(result.Unavailable, "No tab of the site is open for you, or it is asleep or on a page without this site's tools. "+
		"Nothing was done.%s", p.howToResume())
}

func (p Pairing) howToResume() string {
	return " Ask the person to open " + p.ResumeURL + " in the browser that they connected, then go on."
}

// Send queues a call for the tab, and returns the ID to await. That is an earlier call's
// if the request repeats one whose outcome its client has not had: a write is never made twice for that.
func (p Pairing) Send(ctx context.Context, request Request) (id string, failure *result.Failure) {
	digest := request.digest()
	err := p.update(ctx, func(r *record) error {
		p.forgetOld(r)
		if i := slices.IndexFunc(r.Calls, func(c *call) bool { return c.Digest == digest && c.awaitsClient() }); i >= 0 {
			r.Calls[i].Handle = request.Handle
			id = r.Calls[i].ID
			return nil
		}
		switch {
		case r.hasEnded():
			return errDisconnected
		case p.isGone(r):
			return p.errNoTab()
		case len(r.Calls) >= maxCalls+r.countFinished():
			return errTooMany
		}
		r.Calls = append(r.Calls, &call{Request: request, Digest: digest, Stage: queued, Started: time.Now(), Since: time.Now()})
		id = request.ID
		return nil
	})
	return id, failureOf(err)
}

// Rejoin gives a new request the kept call with this ID, or the latest for "". It returns the ID to await.
func (p Pairing) Rejoin(ctx context.Context, id, handle string) (found string, failure *result.Failure) {
	err := p.update(ctx, func(r *record) error {
		p.forgetOld(r)
		for _, c := range slices.Backward(r.Calls) {
			if c.Kept && (id == "" || c.ID == id) {
				c.Handle = handle
				found = c.ID
				return nil
			}
		}
		return errNoSuchCall
	})
	failure = failureOf(err)
	if failure == ErrNoStore || failure == errDisconnected {
		return "", errLost // their words would say that nothing was done
	}
	return found, failure
}

func failureOf(err error) *result.Failure {
	failure, known := errors.AsType[*result.Failure](err)
	switch {
	case err == nil || known:
		return failure
	case errors.Is(err, ErrNotPaired):
		return errDisconnected
	case errors.Is(err, store.ErrFull):
		return errTooMany
	case errors.Is(err, errUncertain):
		return errLost
	}
	return ErrNoStore
}

func (r *record) countFinished() (count int) {
	for _, c := range r.Calls {
		if c.Stage == finished {
			count++
		}
	}
	return count
}

// forgetOld removes the calls that nobody has come back for, oldest first.
func (p Pairing) forgetOld(r *record) {
	surplus := r.countFinished() - maxCalls
	r.Calls = slices.DeleteFunc(r.Calls, func(c *call) bool {
		switch {
		case c.Stage != finished:
			return time.Since(c.Since) > maxCallTime || c.Cancelled && c.Page != r.Page
		case surplus > 0:
			surplus--
			return true
		case c.Kept:
			return time.Since(c.Since) > keepTime
		}
		return time.Since(c.Since) > p.Timeouts.Pickup
	})
}

// Cancel withdraws the call that a request waits for, as far as it can still be stopped.
func (p Pairing) Cancel(ctx context.Context, handle string) error {
	return p.update(ctx, func(r *record) error {
		for _, c := range slices.Clone(r.Calls) {
			if c.Handle != handle {
				continue
			}
			c.Handle = ""
			// Once it has been sent, its outcome is kept for a client that asks again.
			if !c.Kept || c.isInPage() {
				r.drop(c)
			}
		}
		return nil
	})
}
