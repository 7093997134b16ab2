package relay

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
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
}

// DefaultTimeouts keeps every wait below the minute after which clients and front proxies give up.
var DefaultTimeouts = Timeouts{Absence: 5 * time.Second, Departure: 15 * time.Second, Pickup: 20 * time.Second, Poll: 20 * time.Second}

const (
	maxCalls = 16
	// maxCallTime is more than two approvals take.
	maxCallTime = 5 * time.Minute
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
	// ID is unique. Handle is what the client calls it, should it cancel.
	ID     string          `json:"id"`
	Handle string          `json:"handle,omitempty"`
	Tool   string          `json:"tool"`
	Args   json.RawMessage `json:"args,omitempty"`
}

type call struct {
	Request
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
}

func (c *call) setStage(stage Stage) { c.Stage, c.Since = stage, time.Now() }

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
	errNoTab = result.Fail(result.Unavailable, "The connected tab is closed, asleep, or on a page without this site's tools. "+
		"Nothing was done. Ask the person to open the site there, or to choose \"Use this tab\" in another.")
	errDisconnected = result.Fail(result.Unavailable, "The connection to the tab has ended. Nothing was done. Ask the person to connect again.")
	errTooMany      = result.Fail(result.Unavailable, "Too many calls are under way. Nothing was done. Wait for them to end.")
	errLost         = result.Fail(result.Unknown, "Contact with the tab was lost during the call. It may have taken effect: check before repeating it.")
	// ErrNoStore is the answer to a call while the store cannot be reached.
	ErrNoStore = result.Fail(result.Unavailable, "The server cannot reach its store of pairings (Redis). Nothing was done. Try again later.")
)

// Send queues a call for the tab. After a failure there is nothing to await.
func (p Pairing) Send(ctx context.Context, request Request) *result.Failure {
	err := p.update(ctx, func(r *record) error {
		r.Calls = slices.DeleteFunc(r.Calls, func(c *call) bool {
			uncollected := c.Stage == finished && time.Since(c.Since) > p.Timeouts.Pickup
			return uncollected || time.Since(c.Started) > maxCallTime || c.Cancelled && c.Page != r.Page
		})
		switch {
		case r.hasEnded():
			return errDisconnected
		case p.isGone(r):
			return errNoTab
		case len(r.Calls) >= maxCalls:
			return errTooMany
		}
		r.Calls = append(r.Calls, &call{Request: request, Stage: queued, Started: time.Now(), Since: time.Now()})
		return nil
	})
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

// Cancel withdraws the calls with this ID or handle, as far as they can still be stopped.
func (p Pairing) Cancel(ctx context.Context, name string) error {
	return p.update(ctx, func(r *record) error {
		for _, c := range slices.Clone(r.Calls) {
			if name != "" && (c.ID == name || c.Handle == name) {
				r.drop(c)
			}
		}
		return nil
	})
}

// Await returns the result of a call as JSON of at most budget, or nil if ctx ends
// first. It tells progress the stage and the call's age, at each change and now and then.
func (p Pairing) Await(ctx context.Context, id string, budget int, progress func(Stage, time.Duration)) json.RawMessage {
	changed, stop := p.Watch()
	defer stop()
	recheck := time.Tick(p.Timeouts.Absence / 10)
	answered, toldAt := time.Now(), time.Now()
	told := Running
	for {
		var res json.RawMessage
		var seen call
		err := p.update(ctx, func(r *record) error {
			c := r.call(id)
			if c == nil {
				return ErrNotPaired
			}
			seen, res = *c, p.conclude(r, c, budget)
			if res != nil {
				r.drop(c)
			}
			return nil
		})
		switch {
		case ctx.Err() != nil:
			return nil
		case res != nil && (err == nil || seen.Stage == finished):
			return res
		case errors.Is(err, ErrNotPaired), err != nil && time.Since(answered) > p.Timeouts.Absence:
			return result.JSON(errLost.Result())
		case err == nil:
			answered = time.Now()
			if seen.Stage == Waiting && told != Waiting || time.Since(toldAt) > progressInterval {
				progress(seen.Stage, time.Since(seen.Started))
				toldAt = answered
			}
			told = seen.Stage
		}
		select {
		case <-changed:
		case <-recheck:
		case <-ctx.Done():
		}
	}
}

// conclude returns the result of a call that has ended or is overdue, or else nil.
func (p Pairing) conclude(r *record, c *call, budget int) json.RawMessage {
	// A page's last words may arrive after its successor's first, or after another tab's Disconnect.
	lastWords := p.Timeouts.Absence / 2
	waited := time.Since(c.Since)
	gone := p.isGone(r) || time.Since(r.Expires) > lastWords
	switch {
	case c.Stage == finished && c.Arrival == nil:
		return c.Result
	case c.Stage == finished:
		return c.outcome(budget, arrived)
	case c.Stage == queued && r.hasEnded():
		return result.JSON(errDisconnected.Result())
	case c.Stage == queued && (gone || waited > p.Timeouts.Pickup):
		return result.JSON(errNoTab.Result())
	case c.Stage == queued:
	case c.isInPage():
		replaced := c.Page != r.Page && time.Since(r.Arrived) > lastWords
		if gone || replaced || c.Cancelled || time.Since(c.Started) > maxCallTime {
			return result.JSON(errLost.Result())
		}
	case gone:
		return c.outcome(budget, outOfReach)
	case c.Stage == Leaving && c.Page == r.Page && r.Left.IsZero() && waited > p.Timeouts.Departure:
		return c.outcome(budget, neverLeft)
	case waited > p.Timeouts.Departure+p.Timeouts.Pickup:
		return c.outcome(budget, stillLoading)
	}
	return nil
}
