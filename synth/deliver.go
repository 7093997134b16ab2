package synth

import (
	"errors"
	"slices"
	"strings"

	"webmcpd/synth/result"
)

const (
	// leastBudget is the room that a result keeps, however much of the budget others have used.
	leastBudget = 300
	// joinOverhead is kept free for what the relay adds when it joins two results.
	joinOverhead = 100
)

// Again is why the shim is to start a call once more. Nothing has been done.
type Again string

// The reasons to start again.
const (
	// WithMemory asks for the places that the browser remembers.
	WithMemory Again = "memory"
	// AfterChange asks for a wait, since the page may still be loading.
	AfterChange Again = "change"
	// WithAllRows asks for a scroll through lists that are not all there.
	WithAllRows Again = "rows"
)

type askAgain struct{ reason Again }

func (askAgain) isNext() {}

// singleBudget returns the size of one call's result.
func (c *call) singleBudget() int {
	if c.in.Reader.IsRemote {
		return c.policy.MCPBudget()
	}
	return c.policy.OutputBudget
}

// wholeBudget returns the size of the result that the agent will get.
func (c *call) wholeBudget() int {
	run, reader := c.in.Run, c.in.Reader
	switch {
	case run != nil && reader.IsRemote:
		return c.policy.MCPRunBudget(run.earlierReads(c.engine, c.plan.Tool))
	case run == nil && reader.Used > 0:
		return max(c.singleBudget()-reader.Used-joinOverhead, leastBudget)
	}
	return c.singleBudget()
}

// ownBudget returns the size of the call's own result.
func (c *call) ownBudget() int {
	if c.in.Run != nil {
		return c.in.Run.budgetOf(c.engine, c.wholeBudget(), c.singleBudget())
	}
	return c.wholeBudget()
}

// afterAbsence decides what follows words that name nothing: a wait, a look at the browser's memory, or the failure.
func (c *call) afterAbsence(err error) next {
	absent, isAbsent := errors.AsType[absentError](err)
	if c.in.Step == Start && c.in.Reader.MayWait && (isAbsent || isNotYet(err)) {
		return askAgain{AfterChange}
	}
	if !isAbsent || c.in.Step != Start || len(absent.Details.List("results")) > 0 {
		return c.fail(err)
	}
	if c.in.Memory == nil {
		return c.recall(c.fail(err))
	}
	if elsewhere := c.elsewhere(arguments(c.in.Args).text("ref")); len(elsewhere) > 0 {
		_ = absent.With("elsewhere", elsewhere) // it is part of err
	}
	return c.fail(err)
}

// deliver gives a result its last shape, and redacts it. An agent that has not seen the page is shown it.
// isUndone is set if the page is about to be put back, so that a view of it would mislead.
func (c *call) deliver(object result.Object, isUndone bool) result.Object {
	c.Budget = c.wholeBudget()
	object = object.Maybe("matched", c.plan.Matched)
	reader := c.in.Reader
	showsPage := reader.IsRemote && !reader.HasSeenPage && c.viewer.seen == nil && c.invitesNextStep(object)
	if run := c.in.Run; run != nil {
		isRead := object.Status() == result.OK && !run.Resumes
		shaped, ends := c.asStep(object)
		if !ends {
			if !isRead {
				c.viewer.withhold(run.Resumes || object.Get("view") != nil)
			}
			return c.Send(shaped)
		}
		showsPage = run.Resumes || !reader.HasSeenPage && !isRead
		object = shaped
	}
	if showsPage && !isUndone && !c.in.Partial && object.Status() != result.Navigating {
		object = c.withWholePage(object)
	}
	if c.in.Run != nil {
		object = withoutRepeat(object)
	}
	return c.Send(object)
}

func (c *call) withWholePage(object result.Object) result.Object {
	limit := min(c.Budget, c.singleBudget())
	if object.Status() == result.Done && c.mayEndJob() {
		limit = afterWrite
	}
	return c.viewer.withPage(c.withAddress(object).Without("view", "next"), limit)
}

// withAddress says in a result which page this is.
func (d *document) withAddress(object result.Object) result.Object {
	return object.With("url", d.Label(d.Page.Short(d.Page.URL), 200)).With("title", d.Label(d.Page.Title, 120))
}

// withoutRepeat leaves out what changed if the view shows it.
func withoutRepeat(object result.Object) result.Object {
	changed := strings.TrimSuffix(object.Text("changed"), "…")
	if strings.Contains(object.Text("view"), changed) {
		return object.Without("changed")
	}
	return object
}

// invitesNextStep reports a result after which the agent would have to look at the page.
func (c *call) invitesNextStep(object result.Object) bool {
	tool := c.engine.callableTool(c.plan.Tool)
	isPagesOwn := tool == nil && (c.in.Registered != nil || c.engine.readTool(c.plan.Tool) != nil)
	if isPagesOwn || tool != nil && tool.Module == displayModule {
		return false
	}
	isSearch := c.plan.Tool == findOnPageName && object.Get("next") == nil
	return isSearch || slices.Contains([]result.Status{result.Invalid, result.Stale, result.Filled, result.Done}, object.Status())
}

// mayEndJob reports a write that the site has answered with a page or a confirmation.
func (c *call) mayEndJob() bool {
	if c.in.Run != nil && c.in.Run.Resumes {
		return c.in.Last != nil && c.in.Last.Writes
	}
	return c.viewer.mayBeLast
}
