package synth_test

import (
	"fmt"
	"strings"
	"testing"

	"webmcpd/synth"
	"webmcpd/synth/page"
	"webmcpd/synth/result"
)

func longPage(lines int) string {
	var html strings.Builder
	for i := range lines {
		fmt.Fprintf(&html, "<p>Entry %d of the harbour's log <button>Note</button>", i)
	}
	return "<title>Log</title><h1>Log</h1>" + html.String()
}

// runReads plays a run in which each read follows a click, as the shim would.
func runReads(t *testing.T, tool string, count, lines int, isRemote bool) result.Object {
	engine, p := synth.New(policyOf(t, "")), pageOf(t, longPage(lines))
	read := synth.RunStep{Tool: tool}
	if tool == "read_target" {
		read.Args = map[string]any{"ref": "Log"}
	}
	run := &synth.Progress{}
	for range count {
		run.Remaining = append(run.Remaining, synth.RunStep{Tool: "activate_target"}, read)
	}
	for {
		run.Done = append(run.Done, map[string]any{"tool": "activate_target", "status": "done"})
		run.Remaining = run.Remaining[2:]
		got := engine.Call(p, &synth.Call{Tool: tool, Args: read.Args, Run: run, Reader: synth.Reader{IsRemote: isRemote}}).Result
		if len(run.Remaining) == 0 {
			return got
		}
		var entry map[string]any
		decode(t, string(result.JSON(got)), &entry)
		run.Done = append(run.Done, entry)
	}
}

func TestARunSharesItsRoomAndSaysWhatItCut(t *testing.T) {
	for _, tool := range []string{"get_page_context", "read_target"} {
		for _, c := range []struct {
			reads, lines, budget int
			isRemote             bool
			note                 string
		}{
			{10, 15, 16000, true, ""}, {10, 200, 16000, true, "Cut short: step 2, 4,"}, {25, 200, 16000, true, "Cut short"},
			{2, 200, 1500, false, "Cut short: step 2."}, {25, 200, 1500, false, "No room for the text"},
		} {
			got := runReads(t, tool, c.reads, c.lines, c.isRemote)
			text, message := string(result.JSON(got)), got.Text("message")
			isTold := strings.Contains(message, c.note) && (c.note != "" || message == "")
			hasEnd := strings.Contains(got.Text("view")+got.Text("text"), "Entry 0")
			hasAll := !c.isRemote || strings.Count(text, "Entry 0 ") == c.reads
			if !isTold || !hasEnd || !hasAll || got.Get("truncated") != nil || result.Size(got) > c.budget || strings.Count(text, `"title"`) > 1 {
				t.Errorf("%s %+v: %d units: %s: %.300s", tool, c, result.Size(got), message, text)
			}
		}
	}
}

func TestARunSaysWhenAReadToolsResultHasNoRoom(t *testing.T) {
	engine := synth.New(policyOf(t, "tools: [{name: stock, description: Stock., read: {url: /stock.json, format: json, fields: {a: a}}}]"))
	run := &synth.Progress{}
	for range 10 {
		run.Done = append(run.Done, map[string]any{"tool": "stock", "status": "ok", "items": []any{strings.Repeat("Lamp ", 50)}})
	}
	got := engine.Call(pageOf(t, "<p>Shop"), &synth.Call{Tool: "get_page_context", Run: run}).Result
	if !strings.Contains(got.Text("message"), "No room for the text") {
		t.Errorf("got %s", result.JSON(got))
	}
}

func TestACursorOutlivesNewRefs(t *testing.T) {
	engine := synth.New(policyOf(t, ""))
	read := func(html, cursor string) result.Object {
		return engine.Call(pageOf(t, html), &synth.Call{Tool: "read_target", Args: map[string]any{"ref": "Log", "cursor": cursor}}).Result
	}
	cursor := string(read(longPage(60), "").Get("next").(result.Cursor))
	same, again := read(longPage(60), cursor), read(strings.Repeat("<br>", 1000)+longPage(60), cursor)
	const opening = len("Entry 30")
	if again.Status() != result.OK || same.Text("text")[:opening] != again.Text("text")[:opening] {
		t.Errorf("got %s, not %s", result.JSON(again), result.JSON(same))
	}
}

// afterClick clicks #go, and reports on a page in which everything was rendered again.
func afterClick(t *testing.T, before, after string, statuses ...int) result.Object {
	engine, p := synth.New(policyOf(t, "")), pageOf(t, before)
	call := &synth.Call{Step: synth.Start, Tool: "activate_target", Reader: synth.Reader{IsRemote: true}}
	decode(t, withRefs(p, `{"ref":"@go"}`), &call.Args)
	call.Plan = engine.Call(p, call).Plan
	call.Plan.Writes = len(statuses) > 0
	call.Step, call.Outcome.Statuses = synth.Report, statuses
	p = pageOf(t, after)
	for _, e := range p.Elements {
		e.Flags |= page.Changed
	}
	return engine.Call(p, call).Result
}

func TestWhatCountsAsTheSitesAnswer(t *testing.T) {
	const (
		tab     = `<button id=go>Crew</button>`
		dialog  = `<div role=dialog aria-label=Book><label>Day <input></label><button id=go>OK</button></div>`
		saved   = `<div class=toast>Saved</div>`
		refused = `<div class="toast toast-error">Please give a day</div>`
	)
	for _, c := range []struct {
		name, before, after string
		statuses            []int
		status              result.Status
		messages            int
	}{
		{"an old toast", tab + saved, tab + "<p>Ada</p>" + saved, []int{200}, result.Done, 0},
		{"the same answer to another form", dialog + saved, saved, []int{200}, result.Done, 1},
		{"an empty list", tab, tab + `<div class=no-crew-msg>No crew yet.</div>`, nil, result.Done, 0},
		{"a refused form", dialog, dialog + refused, nil, result.Invalid, 1},
		{"refused again", dialog + refused, dialog + refused, nil, result.Invalid, 1},
		{"an old error", dialog + refused, refused, []int{200}, result.Unknown, 0},
		{"an old error and a new success", dialog + refused, refused + saved, []int{200}, result.Done, 1},
		{"an error with round corners", dialog, dialog + `<div class="alert alert-danger rounded-pill">Could not save the day</div>`, []int{200}, result.Invalid, 1},
		{"a tab that shows an error", tab, tab + refused, nil, result.Done, 1},
	} {
		got := afterClick(t, c.before, c.after, c.statuses...)
		if got.Status() != c.status || len(got.List("messages")) != c.messages {
			t.Errorf("%s: %s", c.name, result.JSON(got))
		}
	}
}

func TestAViewAfterAWriteHasWhatChanged(t *testing.T) {
	before := `<button id=go>Crew</button>` + longPage(40)
	if got := afterClick(t, before, before+"<p>Ada", 200); !strings.Contains(got.Text("view"), "Entry 39") {
		t.Errorf("a write that the site does not confirm cut the view: %s", result.JSON(got))
	}
	got := afterClick(t, before, before+`<p>Ada</p><div class=toast>Saved</div>`, 200)
	if view := got.Text("view"); !strings.Contains(view, "Changed further on:\nAda") || len(view) > 1200 {
		t.Errorf("got %s", result.JSON(got))
	}
}
