package scanning

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"webmcpd/proxy/scan/report"
	"webmcpd/testsites/harness/front"
)

// BenchmarkScanning500Pages runs the whole command, and reports its processor time and peak memory too.
func BenchmarkScanning500Pages(b *testing.B) {
	const count = 500
	pages, size := map[string]string{}, 0
	for n := range count {
		pages[generatedPath(n)] = generatedPage(n, count)
		size += len(pages[generatedPath(n)])
	}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if pages[r.URL.Path] == "" {
			w.WriteHeader(http.StatusNotFound)
		}
		io.WriteString(w, pages[r.URL.Path])
	}))
	defer site.Close()
	binary := front.Binary(b)
	var peakKB int64
	var seconds float64
	for b.Loop() {
		command := exec.Command(binary, "scan", site.URL, "--rate", "0", "--max-pages", fmt.Sprint(count), "--format", "json")
		written, _ := command.Output()
		if r, err := report.Parse(written); err != nil || len(r.Pages) != count {
			b.Fatalf("%v: %.500s", err, written)
		}
		peakKB = max(peakKB, command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
		seconds += (command.ProcessState.UserTime() + command.ProcessState.SystemTime()).Seconds()
	}
	b.ReportMetric(float64(peakKB)/1024, "peak-MB")
	b.ReportMetric(seconds/float64(b.N), "cpu-s/op")
	b.ReportMetric(float64(size)/count/1024, "KB/page")
}

func generatedPath(n int) string {
	if n == 0 {
		return "/"
	}
	return fmt.Sprintf("/%s/item-%d", []string{"products", "articles", "events"}[n%3], n)
}

// generatedPage has a menu, prose, a table with a form in each row, and two more forms: about 120 links in all.
func generatedPage(n, count int) string {
	random := rand.New(rand.NewPCG(uint64(n), 0))
	vocabulary := strings.Fields("amber birch cedar delta ember fjord garnet harbour island juniper kestrel lantern meadow north orchard pebble quartz river summit timber")
	say := func(length int) string {
		words := make([]string, length)
		for i := range words {
			words[i] = vocabulary[random.IntN(len(vocabulary))]
		}
		return strings.Join(words, " ")
	}
	var html strings.Builder
	fmt.Fprintf(&html, `<!doctype html><html lang=en><title>%s</title><form action=/search><input name=q placeholder=Search><button>Go</button></form><nav><ul>`, say(4))
	for i := range 60 {
		fmt.Fprintf(&html, `<li class="menu-item"><a href="%s">%s %s</a>`, generatedPath(i), vocabulary[i%20], vocabulary[i/20])
	}
	fmt.Fprintf(&html, `</ul></nav><div id=content><h1>%s</h1>`, say(4))
	for range 30 {
		fmt.Fprintf(&html, `<p>%s <a href="%s">%s</a> %s.</p>`, say(40), generatedPath(random.IntN(count)), say(3), say(30))
	}
	html.WriteString(`<table><tr><th>Name<th>Price<th>Buy`)
	for i := range 30 {
		fmt.Fprintf(&html, `<tr><td><a href="%s">%s</a><td>%d.00<td><form method=post action=/cart><input type=hidden name=id value=%d>`+
			`<input type=hidden name=csrf value=%016x><input name=qty value=1><button>Add to cart</button></form>`, generatedPath((n*30+i)%count), say(3), random.IntN(90), i, uint64(n)*0x9e3779b97f4a7c15)
	}
	html.WriteString(`</table><h2>Comment</h2><form method=post action=/comment><table><tr><td>Name<td><input name=name><tr><td>E-mail<td><input name=email>` +
		`<tr><td>Text<td><textarea name=text></textarea></table><button>Post comment</button></form></div>`)
	return html.String()
}
