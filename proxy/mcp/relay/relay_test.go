package relay

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"webmcpd/proxy/mcp/store"
	"webmcpd/synth/result"
)

func newPairing(t *testing.T) (Pairing, Tab, Credentials) {
	r := &Relay{Store: store.Memory(), Lifetime: time.Hour, Timeouts: DefaultTimeouts}
	t.Cleanup(func() { r.Store.Close() })
	made, _ := r.Pair(t.Context(), "site")
	pairing, _ := r.ByToken(t.Context(), "site", made.Token)
	tab, err := r.BySecret(t.Context(), "site", made.Secret)
	if err != nil {
		t.Fatal(err)
	}
	return pairing, tab, made
}

func TestCredentialsAreStoredOnlyAsHashes(t *testing.T) {
	pairing, _, made := newPairing(t)
	_, stored, _ := pairing.load(t.Context())
	if stored += pairing.key; strings.Contains(stored, made.Token[len(made.Token)-26:]) || strings.Contains(stored, made.Secret[len(made.Secret)-26:]) {
		t.Errorf("%+v can be read in %s", made, stored)
	}
}

// The tab here loses replies and reports, navigates, crashes and sleeps at random. The clock is synctest's.
func TestEveryCallEndsAndIsTruthfulAboutRunningAtMostOnce(t *testing.T) {
	statuses := map[string]int{}
	for seed := range uint64(100) {
		synctest.Test(t, func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			pairing, tab, _ := newPairing(t)
			ctx, stop := context.WithCancel(t.Context())
			runs, tabEnded := map[string]int{}, make(chan bool)
			go func() {
				defer close(tabEnded)
				poll := Poll{Sender: Sender{"tab", 1}, Ready: true}
				for ctx.Err() == nil {
					work, _ := tab.Wait(ctx, poll, nil)
					for _, job := range work.Jobs {
						if random.IntN(4) == 0 {
							break
						}
						runs[job.ID]++
						poll.Seen = append(poll.Seen, job.ID)
						res := []string{`{"status":"done"}`, `{"status":"navigating"}`, `{"status":"ok"}`}[random.IntN(3)]
						for range random.IntN(3) {
							tab.Report(ctx, Report{Sender: poll.Sender, Jobs: []JobReport{{ID: job.ID, Result: json.RawMessage(res), Writes: true}}})
						}
					}
					if random.IntN(3) == 0 {
						tab.Report(ctx, Report{Sender: poll.Sender, Left: random.IntN(2) == 0})
						time.Sleep(time.Duration(random.IntN(30)) * time.Second)
						poll.Page, poll.Seen = poll.Page+1, nil
					}
				}
			}()
			results := map[string]string{}
			for i := range 6 {
				id := fmt.Sprint(i)
				if _, failure := pairing.Send(ctx, Request{ID: id, Tool: "save" + id}); failure != nil {
					results[id] = string(failure.Status)
					continue
				}
				var res struct{ Status string }
				json.Unmarshal(pairing.Await(ctx, Waiter{Call: id, Budget: 1500, Progress: func(Stage, time.Duration) {}}), &res)
				results[id] = res.Status
			}
			time.Sleep(time.Minute)
			stop()
			<-tabEnded
			for id, status := range results {
				statuses[status]++
				if runs[id] > 1 || status == "" || status == "unavailable" && runs[id] > 0 || status == "done" && runs[id] == 0 {
					t.Errorf("seed %d: call %s ran %d times and ended as %q", seed, id, runs[id], status)
				}
			}
		})
	}
	if statuses["done"] == 0 || statuses["unknown"] == 0 || statuses["unavailable"] == 0 {
		t.Errorf("some ending never came up: %v", statuses)
	}
}

func TestAnOutcomeKeepsASearchsResultsWithinTheBudget(t *testing.T) {
	var hits []any
	for i := range 5 {
		hits = append(hits, map[string]any{"name": fmt.Sprint("Hit ", i), "context": strings.Repeat("語 ", 120)})
	}
	c := call{
		Result:  result.JSON(map[string]any{"status": "navigating", "found": 9, "results": hits}),
		Arrival: result.JSON(map[string]any{"status": "ok", "title": strings.Repeat("Long ", 24), "url": "/find", "last_action": map[string]any{"status": "done"}}),
	}
	for _, budget := range []int{400, 800, 1500} {
		outcome := string(c.outcome(budget, arrived))
		if result.Length(outcome) > budget || !strings.HasPrefix(outcome, `{"status":"done"`) || !strings.Contains(outcome, "Hit 0") {
			t.Errorf("within %d: %s", budget, outcome)
		}
	}
}

// A page's script may report a list of any length. Trying each length in turn would take hours.
func TestAnOutcomeKeepsTheStartOfAVeryLongList(t *testing.T) {
	const budget = 1500
	c := call{
		Result:  result.JSON(map[string]any{"status": "navigating", "steps": make([]int, 200_000)}),
		Arrival: result.JSON(map[string]any{"status": "ok"}),
	}
	outcome := string(c.outcome(budget, arrived))
	if length := result.Length(outcome); length > budget || length < budget-len(",0") || !strings.Contains(outcome, `"steps":[0,0,`) {
		t.Errorf("%d units: %s", length, outcome)
	}
}
