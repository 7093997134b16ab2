package synth

import (
	"slices"
	"strings"

	"webmcpd/synth/reading"
	"webmcpd/synth/result"
)

// TaskRun names a task that is running, and each of the steps that it runs.
type TaskRun struct {
	Name   string   `json:"name"`
	Labels []string `json:"labels"`
}

// TaskOutcome is what the browser keeps of a task for last_action: that it is under way, or its result.
type TaskOutcome struct {
	Tool   string         `json:"tool"`
	Result map[string]any `json:"result"`
	// Time is when it ended, and 0 until then.
	Time float64 `json:"time"`
}

const taskGoesOn = "The task goes on by itself. Do not call it again: last_action in get_page_context will tell how it ended."

func (c *call) stepLabel(at int) string {
	labels := c.in.Run.Task.Labels
	if at >= len(labels) {
		return "a step"
	}
	return c.Label(labels[at], 100)
}

// endTask makes a task's result from that of the step that ends it, or that leaves the page.
// done holds the entries of the earlier steps.
func (c *call) endTask(object result.Object, done []map[string]any, isSent bool) result.Object {
	var sent, remaining []string
	for i, entry := range done {
		if entry["sent"] == true {
			sent = append(sent, c.stepLabel(i))
		}
	}
	for i := range c.in.Run.Remaining {
		remaining = append(remaining, c.stepLabel(len(done)+1+i))
	}
	status := object.Status()
	switch {
	case status == result.Navigating && remaining != nil:
		return object.With("message", taskGoesOn).With("remaining", remaining)
	case status == result.OK:
		return c.asLastRead(object, sent != nil)
	case slices.Contains([]result.Status{result.Navigating, result.Done, result.Filled}, status):
		return object
	}
	object = object.With("message", stopMessage(object, c.stepLabel(len(done)), sent, isSent)).Maybe("remaining", remaining)
	if (status == result.Invalid || status == result.Stale) && !c.in.Partial {
		return c.withWholePage(object)
	}
	return object
}

// asLastRead shapes the result of a task that ends by reading.
func (c *call) asLastRead(object result.Object, hasWritten bool) result.Object {
	if object.Get("next") != nil && c.plan.Tool == readTargetName && len(c.touched) > 0 {
		object = object.With("ref", c.Page.ByNumber(c.touched[0]).Ref())
	}
	if hasWritten {
		return object.With("status", result.Done)
	}
	return object
}

// stopMessage names the step at which a task stopped, and says what was and was not sent.
func stopMessage(object result.Object, step string, sentBefore []string, isSent bool) string {
	const nothingSent = "Nothing was sent."
	reason := object.Text("message")
	account := nothingSent
	switch {
	case isSent:
		account = "That step was sent."
	case object.Status() == result.Unknown:
		account = ""
	case sentBefore != nil:
		account = "That step was not sent."
	}
	if sentBefore != nil {
		account += " Already sent, and would be repeated by another call: " + strings.Join(sentBefore, ", ") + "."
	}
	return strings.Join(strings.Fields("Stopped at "+step+". "+account+" "+strings.ReplaceAll(reason, nothingSent, "")), " ")
}

// lastTaskOrAction is lastAction, unless a task is under way or has ended since.
func (c *call) lastTaskOrAction(messages []reading.Message) (report result.Object, settled *LastAction) {
	outcome, last := c.in.Reader.Task, c.in.Last
	isOutdated := outcome != nil && outcome.Time != 0 && last != nil && last.Time > outcome.Time
	if outcome == nil || c.in.Run != nil || isOutdated {
		return c.lastAction(c.in, messages)
	}
	report = result.Object{}.With("tool", c.Label(outcome.Tool, 128))
	if outcome.Time == 0 {
		return report.With("status", string(result.Navigating)).With("note", "The task is still running, or is waiting for the person. Look again in a moment."), nil
	}
	ended := arguments(outcome.Result)
	status := ended.text("status")
	if status == string(result.OK) {
		status = string(result.Done)
	}
	report = report.With("status", c.Label(status, 12)).Maybe("note", c.Label(ended.text("message"), c.Budget/3))
	report = report.Maybe("text", reading.Clip(c.Index, ended.text("text"), c.Budget/2))
	for _, key := range []string{"value", "results", "messages"} {
		if part := ended[key]; part != nil && result.Size(report)+result.Size(part) < c.Budget*2/3 {
			report = report.With(key, part)
		}
	}
	return report, nil
}
