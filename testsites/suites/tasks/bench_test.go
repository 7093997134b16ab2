//go:build bench

package tasks

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"text/tabwriter"

	"webmcpd/synth"
	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
	"webmcpd/testsites/sites/realapp"
)

func TestMain(m *testing.M) { browser.Main(m) }

// The limits that the twelve tasks must keep.
const (
	maxCalls        = 42
	maxMedianTokens = 850
)

// A run maps the IDs of the solved tasks to their records.
type run map[string]Record

func TestTasks(t *testing.T) {
	ours, plain, thrifty := run{}, run{}, run{}
	// Subtests run in turn, each on an application of its own.
	for _, kind := range Kinds {
		t.Run("webmcpd/"+string(kind), func(t *testing.T) { runOurs(t, kind, ours) })
		t.Run("plain/"+string(kind), func(t *testing.T) { runPlaywright(t, kind, false, plain) })
		t.Run("thrifty/"+string(kind), func(t *testing.T) { runPlaywright(t, kind, true, thrifty) })
	}
	var texts []string
	for _, r := range []run{ours, plain, thrifty} {
		for _, record := range r {
			texts = slices.Concat(texts, record.Results, record.Definitions)
		}
	}
	tokens := CountTokens(t, texts)
	fmt.Println("\nTokens are o200k_base. Tools is the largest tool list that the task met; sum adds it to the results.")
	calls, median := printTable(Twelve, tokens, ours, plain, thrifty)
	fmt.Println()
	printTable(More, tokens, ours)
	if calls > maxCalls || median > maxMedianTokens {
		t.Errorf("%d calls and a median of %v result tokens; the limits are %d and %d", calls, median, maxCalls, maxMedianTokens)
	}
	for id, record := range ours {
		if largest := costOf(record, tokens)[2]; largest > synth.MaxTokens {
			t.Errorf("%s met a tool list of %d tokens", id, largest)
		}
	}
}

func runOurs(t *testing.T, kind realapp.Kind, solved run) {
	app := realapp.Start(t, kind)
	site, first := front.URL(t, app.URL), browser.Open(t, browser.Native)
	app.Login(first, site.URL)
	for _, task := range On(kind, slices.Concat(Twelve, More)) {
		tab := first.NewTab()
		t.Run(task.ID, func(t *testing.T) {
			tab.Goto(site.URL + task.Start)
			solved[task.ID] = task.Run(t, app, InTab(tab))
		})
		tab.Close()
	}
}

func runPlaywright(t *testing.T, kind realapp.Kind, thrifty bool, solved run) {
	app, p := realapp.Start(t, kind), startPlaywright(t, thrifty)
	p.logIn(app)
	for _, task := range On(kind, Twelve) {
		t.Run(task.ID, func(t *testing.T) {
			p.t = t
			p.Record, p.seen = Record{Definitions: []string{p.definitions()}}, ""
			p.setUp("navigate", args{"url": app.URL + task.Start})
			solved[task.ID] = task.solve(t, app, func() Record {
				playwrightPaths[task.ID](p)
				return p.Record
			})
		})
	}
}

// costOf returns calls, result tokens, the tokens of the largest tool list, and the sum of those two.
func costOf(record Record, tokens map[string]int) [4]int {
	results, tools := 0, 0
	for _, text := range record.Results {
		results += tokens[text]
	}
	for _, text := range record.Definitions {
		tools = max(tools, tokens[text])
	}
	return [4]int{len(record.Calls), results, tools, results + tools}
}

// printTable returns the first run's total of calls and its median of result tokens.
func printTable(tasks []Task, tokens map[string]int, runs ...run) (calls int, medianTokens float64) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	defer table.Flush()
	fmt.Fprint(table, "\t")
	for _, name := range []string{"webmcpd", "Playwright plain", "Playwright thrifty"}[:len(runs)] {
		fmt.Fprintf(table, "%s: calls\tresults\ttools\tsum\t", name)
	}
	columns := make([][]int, 4*len(runs))
	for _, task := range tasks {
		fmt.Fprintf(table, "\n%s\t", task.ID)
		for i, r := range runs {
			record, solved := r[task.ID]
			for j, cost := range costOf(record, tokens) {
				if solved {
					columns[4*i+j] = append(columns[4*i+j], cost)
					fmt.Fprintf(table, "%d\t", cost)
				} else {
					fmt.Fprint(table, "-\t")
				}
			}
		}
	}
	fmt.Fprint(table, "\nMedian\t")
	for _, column := range columns {
		fmt.Fprintf(table, "%v\t", median(column))
	}
	fmt.Fprint(table, "\nTotal\t")
	for _, column := range columns {
		fmt.Fprintf(table, "%d\t", total(column))
	}
	fmt.Fprint(table, "\nSolved\t")
	for i := range runs {
		fmt.Fprintf(table, "%d of %d\t\t\t\t", len(columns[4*i]), len(tasks))
	}
	fmt.Fprintln(table)
	return total(columns[0]), median(columns[1])
}

func median(values []int) float64 {
	if len(values) == 0 {
		return 0
	}
	sorted := slices.Sorted(slices.Values(values))
	return float64(sorted[(len(sorted)-1)/2]+sorted[len(sorted)/2]) / 2
}

func total(values []int) (sum int) {
	for _, value := range values {
		sum += value
	}
	return sum
}

func writeFile(t *testing.T, dir, name string, content []byte) string {
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
