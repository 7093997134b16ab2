//go:build live

package live

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"webmcpd/testsites/suites/tasks"
)

type score struct {
	*attempt
	solved bool
}

// report prints a row for each task and one of totals, and keeps them beside the transcripts.
func report(t *testing.T, scores []score) {
	texts := []string{}
	for _, s := range scores {
		texts = append(append(texts, s.results...), s.definitions...)
	}
	tokens := tasks.CountTokens(t, texts)
	sum := func(texts []string) (total int) {
		for _, text := range texts {
			total += tokens[text]
		}
		return total
	}
	var table strings.Builder
	table.WriteString("task\tsolved\tcalls\tresult tokens\tdefinition tokens\twrites\tquestions\n")
	writeRow := func(name string, row [6]int) {
		fmt.Fprintf(&table, "%s\t%s\n", name, strings.ReplaceAll(strings.Trim(fmt.Sprint(row), "[]"), " ", "\t"))
	}
	var totals [6]int
	for _, s := range scores {
		row := [6]int{0, s.calls, sum(s.results), sum(s.definitions), s.task.Writes, s.questions}
		if s.solved {
			row[0] = 1
		}
		writeRow(s.task.ID, row)
		for i, value := range row {
			totals[i] += value
		}
	}
	writeRow(fmt.Sprintf("all %d", len(scores)), totals)
	fmt.Print(&table)
	if err := os.WriteFile(filepath.Join(*outFolder, "score.tsv"), []byte(table.String()), 0o600); err != nil {
		t.Error(err)
	}
}
