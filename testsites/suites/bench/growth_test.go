//go:build bench

package bench

import (
	"fmt"
	"net/url"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"webmcpd/policy"
	"webmcpd/proxy/inject/manifests"
)

// numbered repeats a text, with a different word for each "#".
func numbered(count int, text string) string {
	var all strings.Builder
	for i := range count {
		all.WriteString(strings.ReplaceAll(text, "#", string([]rune{'a' + rune(i%26), 'a' + rune(i/26%26), 'a' + rune(i/676%26)})))
	}
	return all.String()
}

// TestGrowth times a manifest that is not in the cache, at a usual size and at ten and a hundred times that.
func TestGrowth(t *testing.T) {
	const form = `<h2>Order #</h2><form method=post action=/#><label>Name <input name=#></label><button>Send #</button></form>`
	address, _ := url.Parse("https://app.test/")
	for _, dimension := range []struct {
		name  string
		usual int
		make  func(count int) (page, rules string)
	}{
		{"paragraphs", 300, func(n int) (string, string) {
			return numbered(n, "<p>Some words <a href=/#>and a link</a></p>") + form, ""
		}},
		{"forms", 5, func(n int) (string, string) { return numbered(n, form), "" }},
		{"fields", 20, func(n int) (string, string) {
			return "<form>" + numbered(n, "<p>Your # <input name=#>") + "</form>", ""
		}},
		{"options", 100, func(n int) (string, string) {
			return "<form><select name=a>" + numbered(n, "<option>#") + "</select></form>", ""
		}},
		{"rules", 20, func(n int) (string, string) {
			return numbered(5, form), "rules:\n" + numbered(n, "- {match: {selector: .x#}, verdict: deny}\n")
		}},
	} {
		fmt.Printf("%-11s", dimension.name)
		for _, count := range []int{dimension.usual, 10 * dimension.usual, 100 * dimension.usual} {
			page, text := dimension.make(count)
			rules, err := policy.Parse("policy.yaml", []byte("version: 1\n"+text))
			must(t, err)
			synthesize := synthesizer(rules)
			var times []time.Duration
			var before, after runtime.MemStats
			for range *rounds {
				runtime.GC()
				runtime.ReadMemStats(&before)
				began := ownCPUTime()
				_, err := manifests.New(rules).Manifest(&manifests.Page{Body: []byte(page), ContentType: htmlType, Address: address}, synthesize)
				must(t, err)
				times = append(times, ownCPUTime()-began)
				runtime.ReadMemStats(&after)
			}
			fmt.Printf(" %6d: %6.2f ms %6.2f MB", count, median(times).Seconds()*1e3, float64(after.TotalAlloc-before.TotalAlloc)/1e6)
		}
		fmt.Println()
	}
}

func ownCPUTime() time.Duration {
	var usage syscall.Rusage
	syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func TestALongTagAroundManyFieldsIsReadOnce(t *testing.T) {
	emptyManifest := func([]byte, string, *url.URL) ([]byte, error) { return []byte("{}"), nil }
	fastest := func(lastWord string) time.Duration {
		body := []byte(`<div data-page="` + strings.Repeat("data and more, ", 32_000) + lastWord + `">` + strings.Repeat("<input>", 16_000) + `</div>`)
		best := time.Hour
		for range 3 {
			start := time.Now()
			manifests.New(policy.Default()).Manifest(&manifests.Page{Body: body, Address: &url.URL{}}, emptyManifest)
			best = min(best, time.Since(start))
		}
		return best
	}
	if dialog, other := fastest("dialog"), fastest("drawer"); dialog > 5*other {
		t.Errorf("%v in a dialog, and %v elsewhere", dialog, other)
	}
}
