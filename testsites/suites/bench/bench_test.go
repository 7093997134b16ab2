//go:build bench

// Package bench measures webmcpd beside nginx, Caddy and bare httputil. Run it with make bench.
package bench

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"os"
	"testing"

	"webmcpd/proxy/forward/coding"
	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
)

var (
	rounds = flag.Int("rounds", 9, "turns that each proxy gets at each kind of work")
	binary = flag.String("binary", "", "a webmcpd to measure, instead of building one")
	other  = flag.String("other", "", "another webmcpd to measure beside it")
)

func TestMain(m *testing.M) {
	if len(os.Args) == 4 && os.Args[1] == bareArgument {
		serveBare(os.Args[2], os.Args[3])
	}
	browser.Main(m)
}

func setUp(t *testing.T) (*site, string) {
	upstream, program := startSite(t), *binary
	if program == "" {
		program = front.Binary(t)
	}
	fmt.Println(describeMachine())
	return upstream, program
}

func TestThroughput(t *testing.T) {
	upstream, program := setUp(t)
	ours, nginx, caddy := startWebmcpd(t, program, upstream), startNginx(t, upstream), startCaddy(t, upstream)
	bare, all := startBare(t, upstream), []server{ours, nginx, caddy}
	if *other != "" {
		beside := startWebmcpd(t, *other, upstream)
		beside.name = "other"
		all = append(all, beside)
	}
	browse := func(wanted func(livePage) bool) workload { return upstream.browse(wanted, browserEncodings, newTokens) }
	presets := configFile(t, "presets: [wordpress, mediawiki, dokuwiki, adminer]")
	records := upstream.count(isRecord)
	for _, work := range []struct {
		name     string
		servers  []server
		requests workload
		count    int
	}{
		{"records", all, browse(isRecord), 10 * records},
		{"small-records", all, browse(isSmallRecord), 10 * upstream.count(isSmallRecord)},
		{"large-records", all, browse(isLargeRecord), 10 * upstream.count(isLargeRecord)},
		{"other-pages", all, browse(isOtherPage), 5 * upstream.count(isOtherPage)},
		{"new-forms", all, upstream.browse(isRecord, browserEncodings, newForm), 5 * records},
		{"gzip-only", all, upstream.browse(isRecord, "gzip", newTokens), 10 * records},
		{"uncompressed", []server{ours, nginx, caddy, bare}, upstream.browse(isRecord, "identity", newTokens), 10 * records},
		{"presets", []server{startWebmcpd(t, program, upstream, "--policy", presets), nginx, caddy}, browse(isRecord), 5 * records},
		{"1KB", []server{ours, nginx, caddy, bare}, imageRequest("/1k.png"), 3000},
		{"1MB", []server{ours, nginx, caddy, bare}, imageRequest("/1m.png"), 200},
	} {
		t.Run(work.name, func(t *testing.T) {
			results := compare(t, work.servers, work.requests, work.count, 16)
			for i, got := range results {
				fmt.Printf("%-14s %-9s %5d µs of CPU %6.0f requests/s %8.0f bytes", work.name, work.servers[i].name, got.cpu.Microseconds(), 1/got.wall.Seconds(), got.bytes)
				if i > 0 {
					fmt.Printf("   webmcpd: %.2f × by CPU, %.2f × by the clock, %.2f × the bytes",
						float64(got.cpu)/float64(results[0].cpu), float64(got.wall)/float64(results[0].wall), results[0].bytes/got.bytes)
				}
				fmt.Println()
			}
		})
	}
	checkTools(t, ours, browse(func(livePage) bool { return true }), len(upstream.pages))
}

// checkTools makes sure that what was measured is the whole job.
func checkTools(t *testing.T, ours server, requests workload, count int) {
	conn, err := connect(ours.address)
	must(t, err)
	defer conn.Close()
	for range count {
		request := requests()
		res, _, err := conn.exchange(request)
		must(t, err)
		encoded, err := io.ReadAll(res.Body)
		must(t, err)
		page, err := io.ReadAll(coding.NewReader(coding.Coding(res.Header.Get("Content-Encoding")), bytes.NewReader(encoded)))
		must(t, err)
		if !bytes.Contains(page, []byte(`boot.js" data-w`)) || !bytes.Contains(page, []byte(`data-webmcpd>{"tools":[`)) {
			t.Errorf("no tools for %.60q", request)
		}
	}
}

func TestTimeToFirstByte(t *testing.T) {
	upstream, program := setUp(t)
	servers := []server{{name: "direct", address: upstream.Listener.Addr().String()}, startWebmcpd(t, program, upstream), startNginx(t, upstream), startCaddy(t, upstream)}
	for _, novel := range []novelty{newTokens, newForm} {
		requests := upstream.browse(isRecord, browserEncodings, novel)
		results := compare(t, servers, requests, 3*upstream.count(isRecord), 1)
		for i, got := range results[1:] {
			fmt.Printf("new %-8s %-9s adds %4d µs\n", novel, servers[i+1].name, (got.firstByte - results[0].firstByte).Microseconds())
		}
	}
}
