//go:build sweep

package gate_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync/atomic"
)

var update = flag.Bool("update", false, "rewrite the lists in testdata, keeping their labels")

const listHeader = "# Model-labelled. Columns: label (harmless, acts, edits an open draft, or leaves the site), outcome, name, destination. N stands for a number.\n"

// score counts distinct harmless actions, and those of them that asked.
type score struct{ harmless, asked atomic.Int64 }

// score holds the outcome against the labels. An action without one counts as harmless.
func (s *sweep) score(file string, total *score) {
	labels := map[string]string{}
	text, _ := os.ReadFile(file)
	for line := range strings.Lines(string(text)) {
		if parts := strings.SplitN(strings.TrimSuffix(line, "\n"), "\t", 3); len(parts) == 3 {
			labels[parts[2]] = parts[0]
		}
	}
	list := []byte(listHeader)
	var harmless, asked int64
	for _, key := range slices.Sorted(maps.Keys(s.asked)) {
		label, outcome := labels[key], "ran"
		if label == "" {
			label = "harmless"
		}
		if s.asked[key] {
			outcome = "asked"
		}
		list = fmt.Appendf(list, "%s\t%s\t%s\n", label, outcome, key)
		if label == "harmless" {
			harmless++
		}
		if label == "harmless" && s.asked[key] {
			asked++
		}
	}
	s.t.Logf("%d distinct actions, %d form tool calls; %d of %d harmless actions asked", len(s.asked), s.toolCalls, asked, harmless)
	total.harmless.Add(harmless)
	total.asked.Add(asked)
	if *update {
		if err := os.WriteFile(file, list, 0o644); err != nil {
			s.t.Fatal(err)
		}
	}
}
