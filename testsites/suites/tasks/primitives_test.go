//go:build bench

package tasks

import (
	"fmt"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
	"webmcpd/testsites/sites/realapp"
)

const rounds = 5

// TestPrimitives prints what each reading primitive takes. On a busy machine, trust the CPU columns.
func TestPrimitives(t *testing.T) {
	fmt.Printf("Medians of %d calls, in ms: wall time in the page / CPU of the page's thread / CPU of the proxy.\n", rounds)
	fmt.Printf("%-22s %18s %18s %18s\n", "", "get_page_context", "find_on_page", "read_target")
	var walls []int
	for _, kind := range Kinds {
		t.Run(string(kind), func(t *testing.T) {
			app := realapp.Start(t, kind)
			site, tab := front.URL(t, app.URL), browser.Open(t, browser.Native)
			app.Login(tab, site.URL)
			for _, task := range On(kind, Twelve) {
				tab.Goto(site.URL + task.Start)
				walls = append(walls, timePrimitives(t, tab, "start of "+task.ID, "edit settings")...)
			}
		})
	}
	fmt.Printf("Median wall time on real pages: %v ms\n", median(walls))
	for _, sample := range []struct {
		name, before, each, after string
		count                     int
	}{
		{"rows", "<table><tr><th>No.<th>Name<th>City<th>Total<th>", `<tr><td>#<td><a href="/c?id=#">Customer #</a><td>Oslo<td>#.50<td><a href="/edit?id=#">Edit</a>`, "</table>", 1000},
		{"row forms", "<table>", `<tr><td>Customer #<td><form method=post><input type=hidden name=id value=#><input name=qty><button>Edit</button></form>`, "</table>", 500},
		{"fields", "<form method=post><table>", `<tr><td>Edit customer #<td><input name=f#>`, "</table><button>Save</button></form>", 184},
		{"options", "<form method=post><select name=c aria-label=Edit>", `<option value=#>Customer #`, "</select><button>Save</button></form>", 500},
	} {
		for _, count := range []int{sample.count, 10 * sample.count} {
			t.Run(fmt.Sprintf("%s=%d", sample.name, count), func(t *testing.T) {
				var body strings.Builder
				for n := 1; n <= count; n++ {
					body.WriteString(strings.ReplaceAll(sample.each, "#", fmt.Sprint(n)))
				}
				site := front.Serve(t, front.Pages(map[string]string{"/": "<!doctype html><title>Customers</title>" + sample.before + body.String() + sample.after}))
				tab := browser.Open(t, browser.Native)
				tab.Goto(site.URL)
				last := fmt.Sprint("customer ", count)
				timePrimitives(t, tab, fmt.Sprint(count, " ", sample.name), "edit "+last)
				if found := tab.Call("find_on_page", args{"query": "edit " + last}).List("results"); len(found) == 0 ||
					sample.name != "options" && !strings.Contains(strings.ToLower(found[0].JSON()), last) {
					t.Errorf("the last one is out of reach: %v", found)
				}
			})
		}
	}
}

// timePrimitives prints one line and returns its wall times.
func timePrimitives(t *testing.T, tab *browser.Tab, name, query string) (walls []int) {
	tab.CDP("Performance.enable", args{"timeDomain": "threadTicks"}, nil)
	defer tab.CDP("Performance.disable", nil, nil)
	main := tab.Call("get_page_context", nil).List("regions")[0].String("ref")
	var line strings.Builder
	for i, input := range []browser.Result{{}, {"query": query}, {"ref": main}} {
		var wall, inPage, inProxy []int
		for range rounds {
			var call struct {
				Status string
				Took   float64
			}
			pageBefore, proxyBefore := pageCPU(tab), ownCPU(t)
			tab.Eval(fmt.Sprintf(`(async (start) => ({status: (await AgentReady.executeTool(%q, %s)).status, took: performance.now() - start}))(performance.now())`,
				browser.Primitives[i], input.JSON()), &call)
			if call.Status != "ok" {
				t.Fatalf("%s: %s", browser.Primitives[i], call.Status)
			}
			wall, inProxy, inPage = append(wall, int(call.Took)), append(inProxy, ownCPU(t)-proxyBefore), append(inPage, pageCPU(tab)-pageBefore)
		}
		walls = append(walls, int(median(wall)))
		fmt.Fprintf(&line, " %18s", fmt.Sprintf("%v / %v / %v", median(wall), median(inPage), median(inProxy)))
	}
	fmt.Printf("%-22s%s\n", name, &line)
	return walls
}

func pageCPU(tab *browser.Tab) int {
	var reply struct {
		Metrics []struct {
			Name  string
			Value float64
		}
	}
	tab.CDP("Performance.getMetrics", nil, &reply)
	for _, metric := range reply.Metrics {
		if metric.Name == "ThreadTime" {
			return int(1000 * metric.Value)
		}
	}
	return 0
}

// ownCPU is that of this process, in which the proxy runs.
func ownCPU(t *testing.T) int {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		t.Fatal(err)
	}
	return int(time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Milliseconds())
}

func TestMain(m *testing.M) { browser.Main(m) }

func median(values []int) float64 {
	if len(values) == 0 {
		return 0
	}
	sorted := slices.Sorted(slices.Values(values))
	return float64(sorted[(len(sorted)-1)/2]+sorted[len(sorted)/2]) / 2
}
