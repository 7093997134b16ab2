//go:build heavy

package faults

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

const maxPeakMegabytes = 400

func numbered(n int, format string) string {
	var all strings.Builder
	for i := range n {
		fmt.Fprintf(&all, format, i)
	}
	return all.String()
}

func gzipped(text string) string {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	io.WriteString(writer, text)
	writer.Close()
	return packed.String()
}

// snapshotCall is a search of a page with that many paragraphs.
func snapshotCall(paragraphs int, text string) string {
	return `{"tool":"find_on_page","args":{"query":"words"},"page":{"url":"http://site.example/","prefix":"abc","strings":["html","p","` + text +
		`"],"tree":[1,0,0,0,` + numbered(paragraphs, "1%d,1,16,0,-3,0,") + `0]}}`
}

func (d *daemon) peakMegabytes() (peak int) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", d.process.Process.Pid))
	must(d.t, err)
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	_, err = fmt.Sscan(rest, &peak)
	must(d.t, err)
	return peak >> 10
}

func TestMemoryFaults(t *testing.T) {
	suite(t, map[string]func(*testing.T, starter){"a mix of large inputs stays under 400 MB": mixOfLargeInputs})
}

// visit is one kind of request. It must end in status, and hold want.
type visit struct {
	count      int
	path, body string
	header     http.Header
	status     int
	want       string
}

func mixOfLargeInputs(t *testing.T, start starter) {
	pages := map[string]string{
		"/list":  "<table>" + numbered(20_000, "<tr><td>Item %[1]d<td><form method=post action=/d><input type=hidden name=id value=%[1]d><button>Delete</button></form>"),
		"/fonts": "<p>" + numbered(400, "<font color=#%d>") + strings.Repeat("<p>x</p>", 20_000),
		"/dense": strings.Repeat("<p>", 1_300_000),
		"/prose": strings.Repeat("<p>"+strings.Repeat("plain words ", 100), 12_000),
	}
	policyFile := filepath.Join(t.TempDir(), "policy.yaml")
	must(t, os.WriteFile(policyFile, []byte("public: [/**]"), 0o600))
	d := start(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		io.WriteString(w, pageStart+pages[r.URL.Path]+"<p>The end")
	}, "--mcp", "--policy", policyFile, "--upstream-idle", "1m")

	html := http.Header{"Accept": {"text/html"}}
	markdown := http.Header{"Accept": {"text/markdown"}}
	call := http.Header{"Webmcpd-Call": {"1"}}
	packedCall := http.Header{"Webmcpd-Call": {"1"}, "Content-Encoding": {"gzip"}}
	mcp := http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	read := `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"get_page_context","arguments":{"path":"%s"}}}`
	var group sync.WaitGroup
	for name, v := range map[string]visit{
		"lists":             {24, "/list", "", html, 200, "The end"},
		"unclosed tags":     {4, "/fonts", "", html, 200, "The end"},
		"hopeless pages":    {4, "/dense", "", html, 200, "The end"},
		"ordinary pages":    {40, "/page", "", html, 200, `{"tools":[{`},
		"lists as Markdown": {3, "/list", "", markdown, 200, "The end"},
		"prose as Markdown": {2, "/prose", "", markdown, 200, "The end"},
		"large snapshots":   {2, "/_webmcpd/call", gzipped(snapshotCall(280_000, "Some words")), packedCall, 200, `"status":"ok"`},
		"hopeless calls":    {3, "/_webmcpd/call", gzipped(snapshotCall(1_400_000, "x")), packedCall, 413, "too large"},
		"long calls":        {8, "/_webmcpd/call", snapshotCall(1, "Some words") + strings.Repeat(" ", 30<<20), call, 200, `"status":"ok"`},
		"lists over MCP":    {3, "/_webmcpd/mcp", fmt.Sprintf(read, "/list"), mcp, 200, `\"status\":\"ok\"`},
		"prose over MCP":    {3, "/_webmcpd/mcp", fmt.Sprintf(read, "/prose"), mcp, 200, `\"status\":\"ok\"`},
	} {
		for range v.count {
			group.Go(func() {
				if err := d.check(v); err != nil {
					t.Errorf("%s: %v", name, err)
				}
			})
		}
	}
	group.Wait()
	peak := d.peakMegabytes()
	t.Logf("the peak was %d MB", peak)
	if peak >= maxPeakMegabytes {
		t.Fail()
	}
}

func (d *daemon) check(v visit) error {
	method := http.MethodGet
	if v.body != "" {
		method = http.MethodPost
	}
	request, _ := http.NewRequest(method, "http://"+d.address+v.path, strings.NewReader(v.body))
	request.Header = v.header
	res, err := newClient(false).Do(request)
	if err != nil {
		return err
	}
	defer res.Body.Close()
	body, err := io.ReadAll(res.Body)
	if err == nil && (res.StatusCode != v.status || !bytes.Contains(body, []byte(v.want))) {
		err = fmt.Errorf("status %d and a body that ends in %q", res.StatusCode, body[max(0, len(body)-200):])
	}
	return err
}
