package relay

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"webmcpd/synth/result"
)

// ResultTool is the name under which clients wait again for a call that was Pending.
const ResultTool = "get_call_result"

// Pending is the status of a call that goes on after its client has been answered.
const Pending result.Status = "pending"

// A Waiter is one request of a client that waits for a call's result.
type Waiter struct {
	// Call is the call's ID, and Handle the request's.
	Call, Handle string
	// Budget bounds the result.
	Budget int
	// Progress is told the call's stage and age, at each change and now and then.
	Progress func(Stage, time.Duration)
	// Drain is closed when the server shuts down. A call that has not ended is then Pending at once.
	Drain <-chan struct{}
}

// Await returns the result of a call as JSON, a Pending one if it takes too long, or nil if ctx ends first.
func (p Pairing) Await(ctx context.Context, waiter Waiter) json.RawMessage {
	changed, stop := p.Watch()
	defer stop()
	recheck := time.Tick(p.Timeouts.Absence / 10)
	deadline := time.Now().Add(p.Timeouts.Answer)
	answered, toldAt := time.Now(), time.Now()
	told := Running
	for {
		var res json.RawMessage
		var seen call
		err := p.update(ctx, func(r *record) error {
			p.finishOverdue(r)
			c := r.call(waiter.Call)
			if c == nil {
				return ErrNotPaired
			}
			seen = *c
			res = p.collect(r, c, waiter, time.Now().After(deadline))
			return nil
		})
		switch {
		case ctx.Err() != nil:
			return nil
		case res != nil && (err == nil || seen.isComplete()):
			return res
		case errors.Is(err, ErrNotPaired), err != nil && time.Since(answered) > p.Timeouts.Absence:
			return result.JSON(errLost.Result())
		case err == nil:
			answered = time.Now()
			if seen.Stage == Waiting && told != Waiting || time.Since(toldAt) > progressInterval {
				waiter.Progress(seen.Stage, time.Since(seen.Started))
				toldAt = answered
			}
			told = seen.Stage
		}
		select {
		case <-changed:
		case <-recheck:
		case <-waiter.Drain:
			deadline, waiter.Drain = time.Time{}, nil
		case <-ctx.Done():
		}
	}
}

// collect returns what the waiter is to be told now, or nil.
func (p Pairing) collect(r *record, c *call, waiter Waiter, isLate bool) json.RawMessage {
	switch {
	case c.Stage == finished && c.Kept:
		// A client that has cancelled its request no longer reads the answer.
		c.Collected = c.Collected || c.Handle == waiter.Handle
		return p.resultOf(c, waiter.Budget)
	case c.Stage == finished:
		r.drop(c)
		return p.resultOf(c, waiter.Budget)
	case c.isInPage() && p.isLost(r, c):
		r.drop(c)
		return result.JSON(errLost.Result())
	case isLate:
		c.Kept = true
		return result.JSON(pendingResult(c))
	}
	return nil
}

func pendingResult(c *call) result.Object {
	message := "The call is still under way."
	if c.Stage == Waiting {
		message = "The person has not yet approved or declined it in the browser. Tell them that a question is waiting."
	}
	return result.Result(Pending).With("call", c.ID).With("message", message+" Call "+ResultTool+" to wait for the outcome.")
}

func (p Pairing) resultOf(c *call, budget int) json.RawMessage {
	switch {
	case c.End == neverTaken:
		return result.JSON(p.errNoTab().Result())
	case c.End == disconnected:
		return result.JSON(errDisconnected.Result())
	case c.End == outOfReach:
		return c.outcome(budget, outOfReach+ending(p.howToResume()))
	case c.End == arrived && c.Arrival == nil:
		return c.Result
	}
	return c.outcome(budget, c.End)
}

// A page's last words may arrive this long after its successor's first, or after another tab's Disconnect.
func (p Pairing) lastWords() time.Duration { return p.Timeouts.Absence / 2 }

func (p Pairing) isOutOfReach(r *record) bool {
	return p.isGone(r) || time.Since(r.Expires) > p.lastWords()
}

// isLost reports whether the page that has a call will never tell its result.
func (p Pairing) isLost(r *record, c *call) bool {
	replaced := c.Page != r.Page && time.Since(r.Arrived) > p.lastWords()
	return replaced || c.Cancelled || p.isOutOfReach(r) || time.Since(c.Started) > maxCallTime
}

// finishOverdue ends the calls that have waited too long for a page, whether or not a client is waiting for them.
func (p Pairing) finishOverdue(r *record) {
	for _, c := range r.Calls {
		if end := p.overdue(r, c); end != arrived {
			c.End = end
			c.setStage(finished)
		}
	}
}

// overdue returns why a call waits in vain, or else arrived.
func (p Pairing) overdue(r *record, c *call) ending {
	waited := time.Since(c.Since)
	isStillHere := c.Page == r.Page && r.Left.IsZero()
	switch {
	case c.Stage == finished, c.isInPage():
	case c.Stage == queued && r.hasEnded():
		return disconnected
	case c.Stage == queued && (p.isGone(r) || waited > p.Timeouts.Pickup):
		return neverTaken
	case c.Stage == queued:
	case p.isOutOfReach(r):
		return outOfReach
	case c.Stage == Leaving && isStillHere && waited > p.Timeouts.Departure:
		return neverLeft
	case waited > p.Timeouts.Departure+p.Timeouts.Pickup:
		return stillLoading
	}
	return arrived
}
