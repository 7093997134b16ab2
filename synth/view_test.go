package synth_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"webmcpd/synth"
	"webmcpd/synth/result"
)

func TestAResultSaysWhatChanged(t *testing.T) {
	const (
		bar    = `<div><button id=go aria-expanded=false>Go</button> <button>Print</button></div>`
		dialog = `<div role=dialog aria-label=Rename><p>Pick a name</p><button>Cancel</button></div>`
	)
	rows := func(names ...string) string {
		return "<table><tr><th>Boat<th>Berth<tr><td>" + strings.Join(names, "<td>1<tr><td>") + "<td>1</table>"
	}
	change := func(name, before, after string, has, lacks []string) scenario {
		return scenario{name: name, html: bar + before, tool: "activate_target", args: `{"ref":"@go"}`, steps: []step{
			{send: "start", want: "click"}, {send: "report", html: after, want: "done", has: has, lacks: lacks},
		}}
	}
	play(t, []scenario{
		change("nothing", "<p>Calm", bar+"<p>Calm", texts("Nothing new appeared"), texts(`"view"`)),
		change("rendered again", "<p>Calm", bar+"<div></div><p>Calm<p>Windy", texts(`"view":"Windy"`), texts("Print", "Calm")),
		change("a dialog opens", "<p>Calm", bar+"<p>Windy</p>"+dialog, texts(`"view":"Open dialog \"Rename\":\nPick a name\n[button: Cancel]`), nil),
		change("a dialog closes", dialog, bar, texts(`The dialog \"Rename\" closed.`), nil),
		change("rows go", rows("Heron", "Tern", "Gull"), bar+rows("Tern"), texts("2 rows are gone."), texts("Tern")),
		change("rows are sorted", rows("Tern", "Gull"), bar+rows("Gull", "Tern"), texts("The order changed.", `"view":"| Gull`), nil),
		change("a value is chosen", `<p><input aria-label=Day>`, bar+`<p><input aria-label=Day value=Monday>`, texts(`Day = \"Monday\"`), nil),
	})
}

var wholeControl = regexp.MustCompile(`\[(Boat|Menu) \d+ of the fleet\]\(/[bm]/\d+\)`)

func TestPagesOfAViewHoldEveryControlWholeAndFitTheBudget(t *testing.T) {
	random := newRandom(t)
	for _, budget := range []int{400, 700, 1500, 4000} {
		html, controls := "<nav>", 0
		for ; controls < 20; controls++ {
			html += fmt.Sprintf(`<a href=/m/%d>Menu %[1]d of the fleet</a> `, controls)
		}
		html += "</nav><main><h1>Fleet</h1>"
		for ; controls < 50; controls++ {
			html += []string{"<p>", " ", " "}[random.IntN(3)] + strings.Repeat([]string{`"quoted" `, "港口", "word "}[random.IntN(3)], random.IntN(60))
			html += fmt.Sprintf(`<a href=/b/%d>Boat %[1]d of the fleet</a>`, controls)
		}
		engine, p := synth.New(policyOf(t, fmt.Sprint("version: 1\noutput_budget: ", budget))), pageOf(t, html)
		found, args := map[string]bool{}, map[string]any{}
		for calls := 0; ; calls++ {
			got := engine.Call(p, &synth.Call{Tool: "get_page_context", Args: args, Reader: synth.Reader{IsRemote: true}}).Result
			view, _ := got.Get("view").(string)
			whole := wholeControl.FindAllString(view, -1)
			if calls > 1000 || result.Length(string(result.JSON(got))) > budget || strings.Count(view, "[") != len(whole) {
				t.Fatalf("budget %d, call %d: %s", budget, calls, result.JSON(got))
			}
			for _, control := range whole {
				found[control] = true
			}
			cursor, hasMore := got.Get("next").(result.Cursor)
			if !hasMore {
				break
			}
			args["cursor"] = string(cursor)
		}
		if len(found) != controls {
			t.Errorf("budget %d: the pages hold %d of %d controls", budget, len(found), controls)
		}
	}
}
