package synth

// A run is a list of calls. The shim makes each as a call of its own, so each passes the gate as any other does.
// The engine checks the list, and words the run's result along with that of the step that ends it.

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"webmcpd/synth/result"
	"webmcpd/synth/schema"
	"webmcpd/synth/task"
)

const (
	// stepsModule is the part of the page script that makes a run's calls.
	stepsModule = "steps"
	maxRunSteps = 50
)

// RunStep is one call of a run.
type RunStep = task.Step

// Progress says where a call stands in its run.
type Progress struct {
	// Done holds what was said of each earlier step.
	Done      []map[string]any `json:"done"`
	Remaining []RunStep        `json:"remaining"`
	// Resumes is set on the page that the last of Done led to. The call is then get_page_context, which tells how that step ended.
	Resumes bool `json:"resumes"`
	// Task is set if the run is a task tool's, and Aim if the present step has one.
	Task *TaskRun  `json:"task"`
	Aim  *task.Aim `json:"aim"`
}

// startRun has the shim make these calls.
type startRun struct{ steps []RunStep }

func (startRun) isNext() {}

func runSteps(c *call, args arguments) (next, error) {
	list, _ := args["steps"].([]any)
	if len(list) == 0 || len(list) > maxRunSteps {
		return nil, schema.Invalid("steps", fmt.Sprintf("give from 1 to %d steps", maxRunSteps))
	}
	var steps []RunStep
	for i, item := range list {
		step, err := c.engine.readStep(item)
		if err != nil {
			failure := asFailure(err)
			failure.Message = fmt.Sprintf("Nothing was done. Step %d: %s", i+1, failure.Message)
			return nil, failure
		}
		steps = append(steps, step)
	}
	return startRun{steps}, nil
}

// readStep checks what can be checked before the step's page is there, so that a slip does not leave a job half done.
func (e *Engine) readStep(item any) (RunStep, error) {
	object, _ := item.(map[string]any)
	name, _ := object["tool"].(string)
	args, hasArgs := object["args"].(map[string]any)
	hasOtherKeys := slices.ContainsFunc(slices.Collect(maps.Keys(object)), func(key string) bool { return key != "tool" && key != "args" })
	if name == "" || hasOtherKeys || !hasArgs && object["args"] != nil {
		return RunStep{}, result.Fail(result.Invalid, `write it as {"tool": "activate_target", "args": {"ref": "Edit"}}.`)
	}
	tool := e.callableTool(name)
	switch {
	case tool == nil:
		return RunStep{Tool: name, Args: args}, nil
	case tool.Module == stepsModule:
		return RunStep{}, result.Fail(result.Invalid, "a step cannot have steps of its own.")
	}
	return RunStep{Tool: name, Args: args}, schema.Check(tool.InputSchema, args)
}

// asStep turns a call's result into an entry of its run, or into the run's result if the run ends here.
func (c *call) asStep(object result.Object) (shaped result.Object, ends bool) {
	run, tool := c.in.Run, c.plan.Tool
	done := slices.Clone(run.Done)
	isSent := c.plan.Writes && (object.Status() == result.Navigating || len(c.in.Outcome.Statuses) > 0)
	if run.Resumes && len(done) > 0 {
		left := done[len(done)-1]
		done = done[:len(done)-1]
		tool, _ = left["tool"].(string)
		isSent = left["sent"] == true
		object = arrivalResult(object)
		if !isSent && len(run.Remaining) > 0 && object.Status() == result.Done {
			object = object.Without("messages") // those of a page on the way answer nothing
		}
	}
	status := object.Status()
	entry := result.Object{}.With("tool", c.Label(tool, 128)).With("status", status).Maybe("sent", isSent)
	goesOn := len(run.Remaining) > 0 && slices.Contains([]result.Status{result.OK, result.Filled, result.Done}, status)
	if goesOn {
		return append(entry, worthKeeping(object, done)...), false
	}
	var entries []result.Object
	for _, earlier := range done {
		entries = append(entries, orderedEntry(earlier))
	}
	steps, note := c.engine.fitSteps(append(entries, entry), c.roomForSteps(object))
	object = object.With("steps", steps)
	switch {
	case run.Task != nil:
		object = c.endTask(object, done, isSent)
	case len(run.Remaining) == 0 && (len(done) == 0 || !status.IsFailure()):
	case status == result.Navigating:
		object = object.With("message", "The page is loading. Run the remaining steps on the next.").With("remaining", run.remaining(c.Budget/3))
	default:
		object = object.With("message", fmt.Sprintf("Stopped at step %d of %d. %s", len(done)+1, len(done)+1+len(run.Remaining), object.Text("message")))
	}
	if note != "" {
		object = withNote(object, note)
	}
	return object, true
}

// roomForSteps returns what the last step's result leaves, with a share kept for the view that an action may yet get.
func (c *call) roomForSteps(last result.Object) int {
	goesOnLater := last.Status() == result.Navigating && (c.in.Reader.IsRemote || c.in.Run.Task != nil)
	switch {
	case goesOnLater:
		return math.MaxInt // the next page takes the run up from these
	case last.Status() == result.OK:
		return c.Budget - result.Size(last) - runOverhead
	}
	return c.Budget - max(result.Size(last), c.singleBudget()/3) - runOverhead
}

// arrivalResult makes the result of a step that left its page from the context of the next.
func arrivalResult(context result.Object) result.Object {
	if context.Status() != result.OK {
		return context
	}
	last, _ := context.Get("last_action").(result.Object)
	object := result.Result(result.Done)
	if status := result.Status(last.Text("status")); status.IsFailure() || status == result.Done {
		object = result.Result(status).Maybe("message", last.Text("note"))
	}
	if messages := context.List("messages"); len(messages) > 0 {
		object = object.With("messages", messages)
	}
	return object
}

// worthKeeping returns what a step has to say beyond its status, once later steps have changed the page again.
func worthKeeping(object result.Object, done []map[string]any) result.Object {
	if object.Status() == result.OK {
		return briefRead(object.Without("status", "headings", "regions", "forms"), done)
	}
	return slices.DeleteFunc(slices.Clone(object), func(m result.Member) bool {
		return !slices.Contains([]string{"messages", "alerts", "matched"}, m.Key)
	})
}

// orderedEntry undoes the sorting of keys that the way through the browser has brought.
func orderedEntry(entry map[string]any) result.Object {
	object := result.Object{}.With("tool", entry["tool"]).With("status", entry["status"])
	for _, key := range slices.Sorted(maps.Keys(entry)) {
		object = object.With(key, entry[key])
	}
	return object
}

// remaining lists the steps that have not run. Arguments that do not fit are left out, not cut.
func (r *Progress) remaining(room int) []result.Object {
	var whole, names []result.Object
	for _, step := range r.Remaining {
		name := result.Object{}.With("tool", step.Tool)
		names = append(names, name)
		whole = append(whole, name.With("args", step.Args))
	}
	if result.Size(whole) > room {
		return names
	}
	return whole
}
