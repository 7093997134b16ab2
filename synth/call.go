package synth

// The steps of a call. Each brings a fresh page, and is answered with what comes next:
//
//	step      the engine                          next
//	start     checks the arguments and plans      finish, fill or perform
//	filled    reads the values back and judges    finish, fill or perform
//	request   judges what the page tried to send  finish or perform (release, park or drop)
//	report    words what the shim saw             finish, or perform to fetch more
//	tools     only lists the page's tools         carryOn
//	record    notes the operator's gesture        Recorded
//
// The shim answers fill with "filled", and perform with any number of "request" and then "report".
// A start may also be answered with askAgain, or with the steps of a run.
// An error at any step finishes the call and undoes its fill.

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"webmcpd/policy"
	"webmcpd/synth/forms"
	"webmcpd/synth/page"
	"webmcpd/synth/result"
	"webmcpd/synth/schema"
)

// next is what a step decides.
type next interface{ isNext() }

type (
	// finish ends the call with a result.
	finish struct {
		result   result.Object
		undo     bool
		prepared *Prepared
		last     *LastAction
		display  any
	}
	// fill has the shim set controls or, if there are none to set, wait for the page to change.
	fill struct{ writes []forms.Write }
	// perform has the shim act, once the person has approved any prompt.
	perform struct{ act *Act }
	// carryOn is for a message that is no agent's call: a relist, or the layout of a new page.
	carryOn struct{ display any }
)

func (finish) isNext()  {}
func (fill) isNext()    {}
func (perform) isNext() {}
func (carryOn) isNext() {}

// answer ends a call that has nothing but a result or an error.
func answer(object result.Object, err error) (next, error) { return finish{result: object}, err }

// call is one step of a tool call, on one document.
type call struct {
	*document
	engine *Engine
	in     *Call
	plan   *Plan
	judge  judge
	filler filler
	viewer *viewer
	// touched lists the elements to outline.
	touched []int
	// near is the number of the element that the words match loosely, while the exact ones may yet appear.
	near int
	// list is made on first use.
	list *toolList
}

// Call answers one step of a tool call on the page as it is now.
func (e *Engine) Call(p *page.Page, in *Call) Reply {
	d := e.read(p)
	d.LearnLinks()
	plan := cmp.Or(in.Plan, &Plan{Tool: in.Tool, Verdict: policy.Allow})
	c := &call{document: d, engine: e, in: in, plan: plan, judge: judge{d}, filler: filler{d, plan}}
	c.viewer = &viewer{document: d, reader: in.Reader}
	c.Budget = c.ownBudget()
	decided, err := c.stepOrReadDownload()
	if err != nil {
		decided = c.afterAbsence(err)
	}
	return c.reply(decided)
}

func (c *call) step() (next, error) {
	switch c.in.Step {
	case Start, "":
		return c.start()
	case AfterFill:
		return afterFill(c)
	case Intercepted:
		return intercepted(c)
	case Report:
		return c.report()
	case Relist:
		return carryOn{}, nil
	case Recording:
		return record(c)
	}
	return nil, result.Fail(result.Unavailable, "This page's script is from another version. Reload the page.")
}

func (c *call) start() (next, error) {
	name, args := c.in.Tool, arguments(c.in.Args)
	if c.in.Registered != nil {
		return startRegistered(c, args)
	}
	if tool := c.engine.callableTool(name); tool != nil {
		if err := schema.Check(tool.InputSchema, args); err != nil {
			return nil, err
		}
		return tool.start(c, args)
	}
	if tool := c.engine.readTool(name); tool != nil {
		return startRead(c, tool, args)
	}
	if tool := c.tools().byName[name]; tool != nil {
		return startFormTool(c, tool, args)
	}
	return nil, result.Fail(result.Stale, "This page no longer offers that tool. List the tools again, or use find_on_page.")
}

func (c *call) report() (next, error) {
	r := newReporter(c)
	if stopped, isStopped := r.stopped(); isStopped {
		return stopped, nil
	}
	if c.in.Registered != nil {
		return reportRegistered(c)
	}
	if tool := c.engine.readTool(c.plan.Tool); tool != nil {
		return reportRead(c, tool)
	}
	return reportInteraction(c, r)
}

// fail ends a call so that it leaves the page as it found it.
func (c *call) fail(err error) finish {
	failure := asFailure(err)
	if failure.Status == result.Refused {
		c.plan.Verdict = policy.Deny
	}
	return finish{result: failure.Result(), undo: c.in.Step != Start}
}

func asFailure(err error) *result.Failure {
	if failure, ok := errors.AsType[*result.Failure](err); ok {
		return failure
	}
	return result.Fail(result.Invalid, "%s", err)
}

// reply puts what was decided into the protocol's terms. Every result is redacted here.
func (c *call) reply(decided next) Reply {
	reply := Reply{Plan: c.plan}
	switch decided := decided.(type) {
	case fill:
		reply.Fill, reply.Writes = true, decided.writes
	case perform:
		c.engine.noteSimulation(decided.act)
		reply.Act = decided.act
	case carryOn:
		reply.Display = decided.display
	case *Scroll:
		return Reply{Again: WithAllRows, Scroll: decided}
	case askAgain:
		return Reply{Again: decided.reason, Near: c.near}
	case *Recorded:
		return Reply{Recorded: decided}
	case startRun:
		return Reply{Steps: decided.steps}
	case finish:
		isUndone := decided.undo && len(c.plan.Steps) > 0
		reply = Reply{Result: c.deliver(decided.result, isUndone), Undo: decided.undo, Prepared: decided.prepared, Last: decided.last, Display: decided.display}
		if isUndone {
			reply.IfNotUndone = c.deliver(withNote(decided.result, "The old values could not all be put back: read the form before going on."), true)
			if c.in.Step == AfterFill {
				reply.Result = c.deliver(withNote(decided.result, "The old values were put back."), true)
			}
		}
		reply.Fingerprints = c.fingerprints(reply.Result, c.plan.Steps)
		reply.Record = c.record(reply.Result.Status())
	}
	if reply.Result == nil && c.in.Step == Start {
		c.plan.Before = c.viewer.comparedView(c.plan).Before(c.actedOn(reply.Act))
	}
	reply.Touched, reply.Seen = c.touched, c.viewer.seen
	reply.Places = c.newPlaces(reply)
	if len(c.plan.Steps) > 0 || c.plan.Target != 0 {
		reply.Trail = c.trail()
	}
	if !c.in.Partial {
		reply.Manifest = new(c.tools().manifest())
	}
	return reply
}

// withNote returns a copy of a result with one more sentence in its message.
func withNote(object result.Object, note string) result.Object {
	return object.With("message", strings.TrimSpace(object.Text("message")+" "+note))
}

func (c *call) tools() *toolList {
	if c.list == nil {
		c.list = listTools(c.engine, c.document, previousList{names: c.in.Known, journeys: c.in.Journeys, formsOnly: c.in.Step == Relist})
	}
	return c.list
}

func (c *call) touch(e *page.Element) {
	if e != nil && len(c.touched) < 30 {
		c.touched = append(c.touched, cmp.Or(e.StandIn, e).Number)
	}
}

// actedOn returns the element that an act, which may be nil, is aimed at. It may be nil too.
func (c *call) actedOn(act *Act) *page.Element {
	if act == nil {
		return c.Page.ByNumber(c.plan.Target)
	}
	return c.Page.ByNumber(act.Element)
}

// record is made from what the browser sent, so every part is cleaned and bounded.
func (c *call) record(status result.Status) *Record {
	record := &Record{
		Path: c.Label(c.Page.URL.Path, 300), Tool: c.Label(c.plan.Tool, 128), Status: status,
		Verdict: policy.Verdict(c.Label(string(c.plan.Verdict), 10)), Rule: c.Label(c.plan.Rule, 100),
		Decision: c.Label(cmp.Or(c.in.Outcome.Decision, "none"), 12), Fields: []string{}, Write: c.plan.Write.cleaned(c.document),
	}
	for _, name := range slices.Compact(slices.Clone(first(c.plan.Fields, 200))) {
		record.Fields = append(record.Fields, c.Label(name, 80))
	}
	return record
}

// first returns at most n items from the start of a list.
func first[T any](list []T, n int) []T { return list[:min(len(list), n)] }
