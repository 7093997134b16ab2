//go:build bench

package bench

import (
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
)

func TestMemory(t *testing.T) {
	upstream, program := setUp(t)
	requests := upstream.browse(isRecord, browserEncodings, newTokens)
	for _, s := range []server{startWebmcpd(t, program, upstream), startNginx(t, upstream), startCaddy(t, upstream)} {
		atRest := s.memory(t, "VmRSS")
		s.load(t, requests, 100, 1)
		s.load(t, requests, 5_000, 256)
		s.load(t, upstream.browse(isRecord, browserEncodings, newForm), 2_000, 256)
		fmt.Printf("%-9s %3.0f MB at rest, at most %3.0f MB with 256 busy connections\n", s.name, atRest, s.memory(t, "VmHWM"))
	}
	const formStart = "--b\r\nContent-Disposition: form-data; name=f; filename=f\r\n\r\n"
	ours := startWebmcpd(t, program, upstream)
	for _, transfer := range []struct {
		name, method, target string
		body                 io.Reader
	}{
		{"upload in a form", http.MethodPost, "/huge", io.MultiReader(strings.NewReader(formStart), filler(hugeBody))},
		{"download", http.MethodGet, "/huge?type=application/zip", nil},
		{"page", http.MethodGet, "/huge?type=text/html", nil},
	} {
		request, _ := http.NewRequest(transfer.method, "http://"+ours.address+transfer.target, transfer.body)
		if transfer.body != nil {
			request.ContentLength = int64(len(formStart)) + hugeBody
			request.Header.Set("Content-Type", "multipart/form-data; boundary=b")
		}
		request.Header.Set("Accept-Encoding", "identity")
		res, err := http.DefaultClient.Do(request)
		must(t, err)
		size, err := io.Copy(io.Discard, res.Body)
		must(t, err)
		res.Body.Close()
		if received, _ := strconv.ParseInt(res.Header.Get("Received"), 10, 64); max(size, received) < hugeBody {
			t.Fatalf("only %d bytes of the %s passed", max(size, received), transfer.name)
		}
		fmt.Printf("webmcpd   at most %3.0f MB after a 1 GiB %s\n", ours.memory(t, "VmHWM"), transfer.name)
	}
}

// TestToolsCommand times the whole process, on the median and the largest page, and on that one ten times over.
func TestToolsCommand(t *testing.T) {
	_, program := setUp(t)
	pages := realPages(t)
	slices.SortFunc(pages, func(a, b captured) int { return len(a.Body) - len(b.Body) })
	largest := pages[len(pages)-1].Body
	for _, page := range []string{pages[len(pages)/2].Body, largest, strings.Repeat(largest, 10)} {
		var times []time.Duration
		for range *rounds {
			command, began := exec.Command(program, "tools", "-"), time.Now()
			command.Stdin = strings.NewReader(page)
			must(t, command.Run())
			times = append(times, time.Since(began))
		}
		fmt.Printf("tools on %4d KB takes %3d ms\n", len(page)/1000, median(times).Milliseconds())
	}
}

// TestBoot loads one page with and without the proxy, and compares the CPU time of Chromium's main thread.
func TestBoot(t *testing.T) {
	const forms = `<!doctype html><title>Contact</title><form action=/find><input type=search name=q><button>Search</button></form>
<form method=post><label>Name <input name=n></label><label>Message <textarea name=m></textarea></label><button>Send</button></form>`
	for _, c := range []struct {
		rows int
		more string
	}{{0, ""}, {100, ""}, {2000, ""}, {2000, "<input type=password value=filled>"}} {
		// The table is hidden, since the time to lay it out varies by more than is being measured.
		page := forms + c.more + "<table hidden>" + strings.Repeat("<tr>\n<td><a href=/item>An item</a></td>\n<td>12.50</td>\n<td><b>In stock</b></td>\n</tr>\n", c.rows) + "</table>"
		for _, mode := range []browser.Mode{browser.Native, browser.Fallback} {
			direct, proxied := loadTimes(t, page, mode)
			fmt.Printf("%4d rows, %-8v a page load takes %5.1f ms of the main thread, and %4.1f ms more through the proxy %s\n",
				c.rows, mode, direct.Seconds()*1e3, (proxied-direct).Seconds()*1e3, c.more)
		}
	}
}

func loadTimes(t *testing.T, page string, mode browser.Mode) (direct, proxied time.Duration) {
	site, tab := front.Serve(t, front.Pages(map[string]string{"/": page})), browser.Open(t, mode)
	tab.CDP("Performance.enable", map[string]any{"timeDomain": "threadTicks"}, nil)
	// The clock starts again with each document.
	threadTime := func() time.Duration {
		type metric struct {
			Name  string
			Value float64
		}
		var got struct{ Metrics []metric }
		tab.CDP("Performance.getMetrics", nil, &got)
		return time.Duration(1e9 * got.Metrics[slices.IndexFunc(got.Metrics, func(m metric) bool { return m.Name == "ThreadTime" })].Value)
	}
	costs := map[string][]time.Duration{}
	const warmUp = 3 // fills the caches
	for visit := range warmUp + 4**rounds {
		for _, origin := range []string{site.Upstream, site.URL} {
			tab.Goto(fmt.Sprint(origin, "/?", visit))
			tab.Eval("new Promise((settled) => setTimeout(settled, 50))", nil)
			if visit >= warmUp {
				costs[origin] = append(costs[origin], threadTime())
			}
		}
	}
	return median(costs[site.Upstream]), median(costs[site.URL])
}
