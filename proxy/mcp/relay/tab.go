package relay

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"webmcpd/synth"
	"webmcpd/synth/result"
)

// Tab is the browser's side of a pairing.
type Tab struct {
	pairing    Pairing
	secretHash string
}

// Sender says which page a message is from.
type Sender struct {
	// Tab is "" for the connect page, which has no tools and only waits for the first call.
	Tab string `json:"tab"`
	// Page stands for the tab's document. A later one has a higher number.
	Page int64 `json:"page"`
}

// Poll is a page's request for work.
type Poll struct {
	Sender
	// Claim is set when the person has chosen this tab.
	Claim bool `json:"claim"`
	// Passive is set by a page that only wants to know how things stand.
	Passive bool `json:"passive"`
	// Ready is unset while the page loads. It then only announces itself.
	Ready bool `json:"ready"`
	// Seen lists the latest jobs that the page has had. A job whose reply was lost is given again.
	Seen []string `json:"seen"`
}

// Role is what a page is to the pairing.
type Role string

// The roles of a page.
const (
	Driven Role = "driven"
	// Wanted tells the connect page that a call is waiting for a page of the site.
	Wanted Role = "wanted"
	// Spare is a tab while another is driven, and Vacant while the driven one is gone.
	Spare  Role = "spare"
	Vacant Role = "vacant"
	// Unused is any page until the first has attached.
	Unused Role = "unused"
)

// Work is the answer to a Poll.
type Work struct {
	Role Role `json:"role"`
	// Asking is set while a question waits for the person in the driven tab.
	Asking bool `json:"asking"`
	// SiteTools is set if the page is to offer the tools that the site has registered itself.
	SiteTools bool  `json:"siteTools"`
	Jobs      []Job `json:"jobs"`
}

// Job is a tool to run, or else the ID of a job to stop.
type Job struct {
	ID   string          `json:"id"`
	Tool string          `json:"tool,omitempty"`
	Args json.RawMessage `json:"args,omitempty"`
	Stop string          `json:"stop,omitempty"`
	// Used is the size of the result with which the call left the page before, and Progress how far its steps have come.
	Used     int             `json:"used,omitempty"`
	Progress json.RawMessage `json:"progress,omitempty"`
}

// A call's ID is that of its own job. These endings make the IDs of the others that it may need.
const (
	arrivalJob = "+"
	stopJob    = "!"
	nextLeg    = ">"
)

// Report is news from a page. It may arrive late or twice.
type Report struct {
	Sender
	// Tools replaces a list from the same page that has a lower version.
	Tools        json.RawMessage `json:"tools"`
	ToolsVersion int             `json:"toolsVersion"`
	Jobs         []JobReport     `json:"jobs"`
	// Left is set when the page goes, and End when the person disconnects.
	Left bool `json:"left"`
	End  bool `json:"end"`
}

// JobReport is a job's result or, without one, whether it waits for the person.
type JobReport struct {
	ID      string          `json:"id"`
	Waiting bool            `json:"waiting"`
	Result  json.RawMessage `json:"result"`
	Writes  bool            `json:"writes"`
	Stayed  bool            `json:"stayed"`
	// Progress comes with the "navigating" result of a call that goes on.
	Progress json.RawMessage `json:"progress"`
}

// update is for as long as the secret is still good.
func (t Tab) update(ctx context.Context, change func(*record)) error {
	return t.pairing.update(ctx, func(r *record) error {
		if r.hasEnded() || r.SecretHash != t.secretHash {
			return ErrNotPaired
		}
		change(r)
		return nil
	})
}

// Wait returns a page's work once it has some, or none after a while or once drain is closed.
func (t Tab) Wait(ctx context.Context, poll Poll, drain <-chan struct{}) (Work, error) {
	changed, stop := t.pairing.Watch()
	defer stop()
	timeout := time.After(t.pairing.Timeouts.Poll)
	id := rand.Text()
	for first := true; ; first = false {
		var work Work
		var superseded bool
		err := t.update(ctx, func(r *record) {
			t.pairing.finishOverdue(r)
			if first && !poll.Passive {
				r.admit(poll, id)
			}
			superseded = r.Poll != id
			work = t.workFor(r, poll, !superseded && poll.Ready && r.Left.IsZero())
		})
		if ctx.Err() != nil {
			return work, errors.Join(ctx.Err(), t.markLost(context.WithoutCancel(ctx), id))
		}
		idle := poll.Ready && work.Role == Driven && len(work.Jobs) == 0
		if err != nil || superseded || !idle {
			return work, err
		}
		select {
		case <-changed:
		case <-ctx.Done():
		case <-timeout:
			return work, nil
		case <-drain:
			return work, nil
		}
	}
}

// markLost notes a broken connection, which is all that a crashed tab leaves behind.
func (t Tab) markLost(ctx context.Context, poll string) error {
	return t.update(ctx, func(r *record) {
		if r.Poll == poll && r.Left.IsZero() {
			r.Left = time.Now()
		}
	})
}

// admit makes the poll's page the driven one, unless another has a better right.
func (r *record) admit(poll Poll, id string) {
	if !poll.Claim && r.Tab != "" && (r.Tab != poll.Tab || r.Page > poll.Page) {
		return
	}
	if r.Page != poll.Page {
		r.Arrived, r.ToolsVersion = time.Now(), 0
	}
	r.Sender, r.Poll = poll.Sender, id
	r.LastSeen, r.Left = time.Now(), time.Time{}
}

func (t Tab) workFor(r *record, poll Poll, mayTake bool) Work {
	work := Work{Role: Driven, Jobs: []Job{}}
	work.Asking = slices.ContainsFunc(r.Calls, func(c *call) bool { return c.Stage == Waiting && !c.Cancelled && c.Page == r.Page })
	isOther := poll.Passive || r.Sender != poll.Sender
	switch {
	case isOther && r.Tab == "":
		work.Role = Unused
	case isOther && t.pairing.isGone(r):
		work.Role = Vacant
	case isOther:
		work.Role = Spare
	case poll.Tab == "" && len(r.Calls) > 0:
		work.Role = Wanted
	case mayTake:
		t.assign(r)
		for _, c := range r.Calls {
			if job := c.job(); c.Page == r.Page && job.ID != "" && !slices.Contains(poll.Seen, job.ID) {
				work.Jobs = append(work.Jobs, job)
			}
		}
	}
	return work
}

// assign gives the page what is due, in order. No new call goes to a page that is about to leave.
func (t Tab) assign(r *record) {
	timeouts, leaving := t.pairing.Timeouts, false
	for _, c := range r.Calls {
		switch {
		case c.Stage == Leaving && c.Page == r.Page && !c.Stayed:
			leaving = leaving || time.Since(c.Since) < timeouts.Departure
		case c.Stage == Leaving && c.Progress != nil && !c.Cancelled:
			c.Page, c.Started = r.Page, time.Now()
			c.Leg++
			c.setStage(Running)
		case c.Stage == Leaving, c.Stage == arriving && c.Page != r.Page:
			c.Page = r.Page
			c.setStage(arriving)
		case c.Stage == queued && !leaving && time.Since(c.Since) < timeouts.Pickup:
			c.Page = r.Page
			c.setStage(Running)
		}
	}
}

func (c *call) job() Job {
	switch {
	case c.isInPage() && c.Cancelled:
		return Job{ID: c.ID + stopJob, Stop: c.jobID()}
	case c.isInPage():
		return Job{ID: c.jobID(), Tool: c.Tool, Args: c.Args, Progress: c.Progress}
	case c.Stage == arriving:
		return Job{ID: c.jobID() + arrivalJob, Tool: synth.GetPageContext, Used: c.used()}
	}
	return Job{}
}

// Report takes in a page's report, also just after the pairing has ended: calls are still to hear what became of them.
func (t Tab) Report(ctx context.Context, report Report) error {
	return t.pairing.update(ctx, func(r *record) error {
		if r.SecretHash != t.secretHash {
			return ErrNotPaired
		}
		for _, job := range report.Jobs {
			id, isArrival := strings.CutSuffix(job.ID, arrivalJob)
			if c := r.call(strings.TrimRight(id, nextLeg)); c != nil && c.Page == report.Page && c.jobID() == id {
				c.apply(job, isArrival)
				if c.Cancelled {
					r.drop(c)
				}
			}
		}
		if r.Sender == report.Sender && report.ToolsVersion > r.ToolsVersion {
			r.Tools, r.ToolsVersion = report.Tools, report.ToolsVersion
		}
		if r.Sender == report.Sender && report.Left {
			r.Left = time.Now()
		}
		if report.End {
			r.end()
		}
		return nil
	})
}

func (c *call) apply(job JobReport, isArrival bool) {
	status := statusOf(job.Result)
	hasResult := status != ""
	if c.Cancelled {
		job.Progress = nil
	}
	// The person's approval may have come just before the client gave up.
	if c.Kept && slices.Contains([]result.Status{result.Done, result.Navigating, result.Unknown}, status) {
		c.Cancelled = false
	}
	switch {
	case isArrival && hasResult && c.Stage == arriving:
		c.Arrival = job.Result
		c.setStage(finished)
	case isArrival:
	case !c.isInPage():
		c.Stayed = c.Stayed || job.Stayed
	case !hasResult && job.Waiting:
		c.Kept = true
		c.setStage(Waiting)
	case !hasResult:
		c.setStage(Running)
	case status == result.Navigating:
		c.Args, c.Result = nil, job.Result
		c.Writes, c.Stayed = job.Writes, job.Stayed
		c.Progress = job.Progress
		c.setStage(Leaving)
	default:
		c.Args, c.Result = nil, job.Result
		c.Progress = nil
		c.setStage(finished)
	}
}
