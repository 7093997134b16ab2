package synth

// How the steps of a run share the room in its one result.

import (
	"slices"
	"strconv"
	"strings"

	"webmcpd/synth/reading"
	"webmcpd/synth/result"
)

const (
	// runOverhead is kept free in a step's result for what the run adds.
	runOverhead = 260
	// entrySize is about what a step that has nothing to say adds to steps.
	entrySize = len(`{"tool":"activate_target","status":"done"},`)
)

// onlyReads reports whether a step's tool is a built-in or a read tool whose result is what it has read.
func (e *Engine) onlyReads(tool any) bool {
	name, _ := tool.(string)
	if callable := e.callableTool(name); callable != nil {
		return callable.Annotations.ReadOnly
	}
	return e.readTool(name) != nil
}

// readsAhead counts the reads that have yet to run. The last step is left out, since it gives the run's own result.
func (r *Progress) readsAhead(e *Engine) int {
	count := 0
	for _, step := range r.Remaining[:max(len(r.Remaining)-1, 0)] {
		if e.onlyReads(step.Tool) {
			count++
		}
	}
	return count
}

// earlierReads counts the reads whose results go into steps. tool is that of the present step.
func (r *Progress) earlierReads(e *Engine, tool string) int {
	count := r.readsAhead(e)
	for _, entry := range r.Done {
		if e.onlyReads(entry["tool"]) {
			count++
		}
	}
	if e.onlyReads(tool) && len(r.Remaining) > 0 && !r.Resumes {
		count++
	}
	return count
}

// budgetOf returns the room for a step's own result: an equal share of what is left, so that a short read leaves more for the next.
// single is the size of a call's result outside a run.
func (r *Progress) budgetOf(e *Engine, whole, single int) int {
	left := whole - result.Size(r.Done) - runOverhead
	if len(r.Remaining) == 0 || r.Resumes {
		return min(max(left-entrySize, single/4, leastBudget), single)
	}
	const thisAndLast = 2
	share := (left - len(r.Remaining)*entrySize) / (r.readsAhead(e) + thisAndLast)
	return min(max(share, leastBudget), single)
}

// briefRead leaves out what a read repeats from the steps before it, and what says nothing.
func briefRead(object result.Object, done []map[string]any) result.Object {
	latest := map[string]any{}
	for _, entry := range done {
		for _, key := range []string{"url", "title"} {
			if text, isText := entry[key].(string); isText {
				latest[key] = text
			}
		}
	}
	if message := object.Text("message"); message != "" {
		object = object.With("message", strings.TrimSuffix(message, reading.SearchAdvice))
	}
	return slices.DeleteFunc(slices.Clone(object), func(m result.Member) bool {
		list, isList := m.Value.([]any)
		text, isText := m.Value.(string)
		isEmptyList := isList && len(list) == 0 && m.Key != "results"
		return isEmptyList || isText && latest[m.Key] == text
	})
}

// fitSteps returns the entries that fit in room, and a note on what is cut or missing.
// If any must go, the rest get their numbers. Those with nothing to say go first, and then the latest reads.
func (e *Engine) fitSteps(entries []result.Object, room int) (steps []any, note string) {
	entries = slices.Clone(entries)
	isRead := func(entry result.Object) bool { return e.onlyReads(entry.Get("tool")) && len(entry) > 2 }
	isTooLong := func() bool { return result.Size(shownSteps(entries)) > room }
	var missing, sent, cut []string
	if isTooLong() {
		for i, entry := range entries {
			entries[i] = append(result.Object{}.With("step", i+1), entry...)
			if len(entry) == 2 && i < len(entries)-1 {
				entries[i] = nil
			}
		}
	}
	for _, dropsReads := range []bool{false, true} {
		for i := len(entries) - 2; i >= 0 && isTooLong(); i-- {
			if entries[i] == nil || isRead(entries[i]) != dropsReads {
				continue
			}
			if dropsReads {
				missing = slices.Insert(missing, 0, strconv.Itoa(i+1))
			} else if entries[i].Get("sent") == true {
				sent = slices.Insert(sent, 0, strconv.Itoa(i+1))
			}
			entries[i] = nil
		}
	}
	for i, entry := range entries {
		if entry.Get("next") != nil {
			cut = append(cut, strconv.Itoa(i+1))
		}
	}
	note = aboutSteps("Cut short", cut, "To read on, repeat one on its page with its next as cursor.") +
		aboutSteps("No room for the text", missing, "Read fewer in one run.") +
		aboutSteps("Sent", sent, "")
	return shownSteps(entries), strings.TrimSpace(note)
}

func shownSteps(entries []result.Object) []any {
	var shown []any
	for _, entry := range entries {
		if entry != nil {
			shown = append(shown, entry)
		}
	}
	return shown
}

func aboutSteps(what string, numbers []string, advice string) string {
	if numbers == nil {
		return ""
	}
	return strings.TrimSpace(what+": step "+strings.Join(numbers, ", ")+". "+advice) + " "
}
