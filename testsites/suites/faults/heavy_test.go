//go:build heavy

package faults

import (
	"flag"
	"io"
	"net/http"
	"slices"
	"testing"
	"time"

	"golang.org/x/time/rate"
)

var soakTime = flag.Duration("soak", 10*time.Minute, "how long the soak lasts")

func TestHeavyFaults(t *testing.T) {
	suite(t, map[string]func(*testing.T, starter){
		"a bomb of 2 GB":        func(t *testing.T, start starter) { compressionBomb(t, start, 2000) },
		"5000 idle connections": func(t *testing.T, start starter) { idleConnections(t, start, 5000) },
		"a flood of calls":      func(t *testing.T, start starter) { floodOfCalls(t, start, 30_000) },
		"twenty reloads":        func(t *testing.T, start starter) { reloadUnderLoad(t, start, 20) },
	})
}

func TestSoak(t *testing.T) {
	suite(t, map[string]func(*testing.T, starter){"memory stays flat": soak})
}

// soak mixes pages that the cache knows, pages that churn it, calls, and responses that break off or are abandoned.
func soak(t *testing.T, start starter) {
	d := start(func(w http.ResponseWriter, _ *http.Request) {
		io.WriteString(w, pageStart+prose)
		http.NewResponseController(w).Flush()
		panic(http.ErrAbortHandler)
	})
	defer d.watchForLeaks()()
	paced := func(perSecond rate.Limit, visit func(*http.Client) error) *traffic {
		limiter := rate.NewLimiter(perSecond, 1)
		return startTraffic(t, 4, func(client *http.Client) error {
			limiter.Wait(t.Context())
			return visit(client)
		})
	}
	loads := []*traffic{
		paced(40, d.getPage),
		paced(40, func(client *http.Client) error { return d.getPageAt(client, "/page?labels=10000") }),
		paced(10, func(client *http.Client) error { _, err := d.call(client); return err }),
		paced(5, func(client *http.Client) error { d.read(client, "/broken", "gzip"); return nil }),
		paced(5, func(client *http.Client) error {
			res, _, err := d.open(client, "/page", "identity")
			if err == nil {
				res.Body.Close()
			}
			return err
		}),
	}
	const samples = 40
	var memory []float64
	for ticks := time.Tick(*soakTime / samples); len(memory) < samples; {
		<-ticks
		memory = append(memory, d.megabytes())
	}
	var requests int64
	for _, load := range loads {
		load.stop()
		requests += load.done.Load()
	}
	// The first quarter fills the cache.
	middle := func(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
	second, last := middle(memory[samples/4:samples/2]), middle(memory[samples*3/4:])
	t.Logf("%d requests; %.1f MB in the second quarter and %.1f MB in the last: %.0f", requests, second, last, memory)
	if last > 1.15*second {
		t.Error("memory grew")
	}
}
