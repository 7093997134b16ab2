package faults

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"webmcpd/proxy/forward/coding"
	"webmcpd/testsites/harness/await"
)

// repeats is well over the slack of the check for leaks.
const repeats = 12

func TestFaults(t *testing.T) {
	suite(t, map[string]func(*testing.T, starter){
		"an upstream that hangs gives a 504":          upstreamHangs,
		"an upstream that resets gives a 502":         upstreamResets,
		"an upstream that dies mid-body is shown so":  upstreamDiesMidBody,
		"a compression bomb is streamed":              func(t *testing.T, start starter) { compressionBomb(t, start, 48) },
		"slow clients are let go":                     slowClients,
		"vanishing clients free the upstream":         vanishingClients,
		"idle connections cost little":                func(t *testing.T, start starter) { idleConnections(t, start, 200) },
		"a flood of calls leaves pages served":        func(t *testing.T, start starter) { floodOfCalls(t, start, 700) },
		"a reload fails no request":                   func(t *testing.T, start starter) { reloadUnderLoad(t, start, 3) },
		"a graceful stop fails no request":            stopUnderLoad,
		"a full disk loses no call and no audit line": fullDisk,
	})
}

func sideBySide(count int, visit func()) {
	var group sync.WaitGroup
	for range count {
		group.Go(visit)
	}
	group.Wait()
}

func wantStatus(t *testing.T, d *daemon, want int) {
	defer d.watchForLeaks()()
	sideBySide(repeats, func() {
		if status, _, err := d.read(newClient(false), "/fault", "gzip"); status != want {
			t.Errorf("status %d (%v), want %d", status, err, want)
		}
	})
}

func upstreamHangs(t *testing.T, start starter) {
	wantStatus(t, start(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }, "--upstream-timeout", "2s"), http.StatusGatewayTimeout)
}

func upstreamResets(t *testing.T, start starter) {
	wantStatus(t, start(func(w http.ResponseWriter, _ *http.Request) {
		conn, _, _ := http.NewResponseController(w).Hijack()
		conn.(*net.TCPConn).SetLinger(0)
		conn.Close()
	}), http.StatusBadGateway)
}

func upstreamDiesMidBody(t *testing.T, start starter) {
	d := start(func(w http.ResponseWriter, r *http.Request) {
		body := []byte(pageStart + "http://" + r.Host + "/ " + prose)
		w.Header().Set("Content-Type", r.FormValue("type"))
		switch r.FormValue("how") {
		case "length":
			w.Header().Set("Content-Length", fmt.Sprint(2*len(body)))
		case "gzip":
			w.Header().Set("Content-Encoding", "gzip")
			body = encode(coding.Gzip, body, 1)
			body = body[:len(body)-20]
		}
		w.Write(body)
		http.NewResponseController(w).Flush()
		panic(http.ErrAbortHandler)
	})
	defer d.watchForLeaks()()
	for _, mediaType := range []string{"text/html", "text/javascript", "application/json", "image/png"} {
		for _, how := range []string{"length", "chunks", "gzip"} {
			for _, encoding := range []string{"identity", "gzip, zstd"} {
				if _, text, err := d.read(newClient(false), "/?type="+mediaType+"&how="+how, encoding); err == nil || strings.Contains(text, `{"tools"`) {
					t.Errorf("%s by %s for %s was passed off as whole", mediaType, how, encoding)
				}
			}
		}
	}
}

func encode(name coding.Coding, start []byte, times int) []byte {
	var encoded bytes.Buffer
	w := coding.NewWriter(name, &encoded)
	for range times {
		w.Write(start)
	}
	w.Close()
	return encoded.Bytes()
}

func compressionBomb(t *testing.T, start starter, megabytes int) {
	// Members of a gzip stream may simply follow each other.
	bomb := append(encode(coding.Gzip, []byte(pageStart), 1), bytes.Repeat(encode(coding.Gzip, []byte(strings.Repeat(" ", 996)+"<br>"), 1000), megabytes)...)
	d := start(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", r.FormValue("type"))
		w.Header().Set("Content-Encoding", "gzip")
		w.Write(bomb)
	})
	defer d.watchForLeaks()()
	for _, mediaType := range []string{"text/html", "application/json"} {
		res, body, err := d.open(newClient(false), "/?type="+mediaType, "gzip, zstd")
		must(t, err)
		size, err := io.Copy(io.Discard, body)
		if res.Body.Close(); err != nil || size < int64(megabytes)*1e6 {
			t.Errorf("%s: %d bytes came: %v", mediaType, size, err)
		}
	}
	if heap := d.metric("go_memstats_heap_sys_bytes") / 1e6; heap > 100 {
		t.Errorf("the heap reached %.0f MB", heap)
	}
}

// endless writes until the proxy hangs up, and counts the requests under way.
func endless(begun, ended *atomic.Int64) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		begun.Add(1)
		defer ended.Add(1)
		w.Header().Set("Content-Type", r.FormValue("type"))
		_, err := io.WriteString(w, pageStart)
		for err == nil && !r.Form.Has("stall") {
			_, err = io.WriteString(w, prose)
		}
		http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}
}

func request(target string) string {
	return "GET " + target + " HTTP/1.1\r\nHost: localhost\r\nAccept: text/html\r\n\r\n"
}

func slowClients(t *testing.T, start starter) {
	var begun, ended atomic.Int64
	d := start(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			endless(&begun, &ended)(w, r)
		} else {
			io.Copy(io.Discard, r.Body)
		}
	}, "--client-idle", "2s")
	defer d.watchForLeaks()()
	var silent []net.Conn
	for range repeats / 2 {
		silent = append(silent, d.dial("GET / HTTP/1.1\r\nHost: local"),
			d.dial("POST / HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: 100\r\n\r\n{"))
	}
	d.dial(request("/?type=text/html"))
	d.dial(request("/?type=video/mp4"))
	await.Until(t, "the end of the downloads that nobody reads", func() bool { return ended.Load() == 2 })
	for _, conn := range silent {
		if _, err := io.ReadAll(conn); errors.Is(err, os.ErrDeadlineExceeded) {
			t.Error("a silent client was kept")
		}
	}
}

func vanishingClients(t *testing.T, start starter) {
	var begun, ended atomic.Int64
	d := start(endless(&begun, &ended))
	defer d.watchForLeaks()()
	for _, mediaType := range []string{"text/html", "text/javascript", "application/json", "video/mp4"} {
		for _, pace := range []string{"&stall", "&stall", ""} {
			before := begun.Load()
			conn := d.dial(request("/?type=" + mediaType + pace))
			await.Until(t, "the request", func() bool { return begun.Load() > before })
			conn.(*net.TCPConn).SetLinger(0)
			conn.Close()
		}
	}
	await.Until(t, "the upstream's release", func() bool { return ended.Load() == begun.Load() })
}

func idleConnections(t *testing.T, start starter, count int) {
	d := start(func(http.ResponseWriter, *http.Request) {}, "--client-idle", "10m")
	defer d.watchForLeaks()()
	before := d.megabytes()
	for range count {
		conn := d.dial(request("/empty"))
		defer conn.Close()
		_, err := conn.Read(make([]byte, 1024))
		must(t, err)
	}
	must(t, d.getPage(newClient(false)))
	if open := d.metric("process_open_fds"); open < float64(count) {
		t.Errorf("only %v descriptors are open", open)
	}
	t.Logf("%d idle connections: from %.0f MB to %.0f MB", count, before, d.megabytes())
}

func floodOfCalls(t *testing.T, start starter, calls int64) {
	d := start(nil)
	defer d.watchForLeaks()()
	var refused atomic.Int64
	pages := startTraffic(t, 2, d.getPage)
	flood := startTraffic(t, 48, func(client *http.Client) error {
		status, err := d.call(client)
		if status == http.StatusTooManyRequests {
			refused.Add(1)
		} else if err == nil && status != http.StatusOK {
			err = fmt.Errorf("a call got status %d", status)
		}
		return err
	})
	flood.awaitMore(calls)
	pages.awaitMore(10)
	flood.stop()
	pages.stop()
	t.Logf("%d pages were served beside %d calls, of which %d were refused", pages.done.Load(), flood.done.Load(), refused.Load())
}

func reloadUnderLoad(t *testing.T, start starter, reloads int) {
	file := filepath.Join(t.TempDir(), "policy.yaml")
	must(t, os.WriteFile(file, []byte("version: 1"), 0o600))
	d := start(nil, "--policy", file)
	defer d.watchForLeaks()()
	pages := startTraffic(t, 6, d.getPage)
	for i := range reloads {
		pages.awaitMore(10)
		before := strings.Count(d.logged(), "policy reloaded")
		must(t, os.WriteFile(file+".new", fmt.Appendf(nil, "hide: [.private%d]", i), 0o600))
		must(t, os.Rename(file+".new", file))
		await.Until(t, "the reload", func() bool { return strings.Count(d.logged(), "policy reloaded") > before })
	}
	pages.awaitMore(10)
	pages.stop()
}

// stopUnderLoad counts at both ends: every request that the site got must have been answered whole.
// One that finds the door shut has had no effect, and a browser or load balancer sends it again.
func stopUnderLoad(t *testing.T, start starter) {
	var received, answered atomic.Int64
	var stopping atomic.Bool
	d := start(func(w http.ResponseWriter, r *http.Request) { received.Add(1); servePage(w, r) })
	pages := startTraffic(t, 16, func(client *http.Client) error {
		err := d.getPageAt(client, "/counted")
		if err == nil {
			answered.Add(1)
		} else if stopping.Load() {
			<-d.ended
			return nil
		}
		return err
	})
	pages.awaitMore(100)
	stopping.Store(true)
	d.signal(syscall.SIGTERM)
	<-d.ended
	if pages.stop(); answered.Load() != received.Load() || d.process.ProcessState.ExitCode() != 0 {
		t.Errorf("%d of %d requests were answered, and the process ended with %v", answered.Load(), received.Load(), d.process.ProcessState)
	}
}

func fullDisk(t *testing.T, start starter) {
	d := start(nil, "--audit", "/dev/full")
	defer d.watchForLeaks()()
	for range repeats {
		if status, err := d.call(newClient(false)); status != http.StatusOK {
			t.Fatalf("status %d: %v", status, err)
		}
	}
	if lines := strings.Count(d.logged(), "get_page_context"); lines != repeats || !strings.Contains(d.logged(), "no space left") {
		t.Errorf("the log has %d of the %d lines", lines, repeats)
	}
}
