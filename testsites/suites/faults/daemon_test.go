// Package faults puts the real binary through failing upstreams, clients and disks, all on loopback.
// After each test the process must be alive, and back to the goroutines and descriptors that it began with.
package faults

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"webmcpd/testsites/harness/await"
	"webmcpd/testsites/harness/front"
)

// daemon is a running `webmcpd serve`.
type daemon struct {
	t                   *testing.T
	process             *exec.Cmd
	address, admin, log string
	ended               chan struct{}
}

// suite runs tests side by side against one build, since linking takes seconds.
func suite(t *testing.T, tests map[string]func(*testing.T, starter)) {
	binary := front.Binary(t)
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, func(site http.HandlerFunc, flags ...string) *daemon { return start(t, binary, site, flags) })
		})
	}
}

type starter func(site http.HandlerFunc, flags ...string) *daemon

var (
	servingLine = regexp.MustCompile(`serving.*? url=http://(\S+)`)
	adminLine   = regexp.MustCompile(`status and metrics.*? url=(\S+)`)
)

// start fronts a site that answers /page itself, and gives the rest to a handler.
func start(t *testing.T, binary string, site http.HandlerFunc, flags []string) *daemon {
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/page" {
			servePage(w, r)
		} else {
			site(w, r)
		}
	}))
	d := &daemon{t: t, log: filepath.Join(t.TempDir(), "log"), ended: make(chan struct{})}
	d.process = exec.Command(binary, append([]string{
		"serve", "--upstream", upstream.URL, "--listen", "127.0.0.1:0", "--admin", "127.0.0.1:0", "--upstream-idle", "200ms",
	}, flags...)...)
	log, err := os.Create(d.log)
	must(t, err)
	defer log.Close()
	d.process.Stderr = log
	must(t, d.process.Start())
	go func() { d.process.Wait(); close(d.ended) }()
	t.Cleanup(func() {
		d.process.Process.Kill()
		<-d.ended
		upstream.CloseClientConnections()
		upstream.Close()
		if log := d.logged(); t.Failed() || strings.Contains(log, "panic") || strings.Contains(log, "DATA RACE") {
			t.Errorf("the log ends:\n%s", log[max(0, len(log)-4000):])
		}
	})
	await.Until(t, "the start", func() bool { return adminLine.MatchString(d.logged()) })
	d.address, d.admin = servingLine.FindStringSubmatch(d.logged())[1], adminLine.FindStringSubmatch(d.logged())[1]
	return d
}

func (d *daemon) logged() string {
	text, _ := os.ReadFile(d.log)
	return string(text)
}

func (d *daemon) signal(signal syscall.Signal) { must(d.t, d.process.Process.Signal(signal)) }

func (d *daemon) metric(name string) float64 {
	d.t.Helper()
	res, err := newClient(false).Get(d.admin + "metrics")
	must(d.t, err)
	defer res.Body.Close()
	text, _ := io.ReadAll(res.Body)
	_, rest, _ := strings.Cut(string(text), "\n"+name+" ")
	line, _, _ := strings.Cut(rest, "\n")
	value, err := strconv.ParseFloat(line, 64)
	must(d.t, err)
	return value
}

func (d *daemon) megabytes() float64 { return d.metric("process_resident_memory_bytes") / 1e6 }

// watchForLeaks returns a check that the process has let go of all that it took since, and still serves pages.
func (d *daemon) watchForLeaks() (check func()) {
	// The collection of the metrics themselves takes a varying few.
	const slack = 4
	goroutines, descriptors := d.metric("go_goroutines"), d.metric("process_open_fds")
	return func() {
		d.t.Helper()
		await.Until(d.t, fmt.Sprintf("a return to %v goroutines and %v descriptors", goroutines, descriptors), func() bool {
			return d.metric("go_goroutines") <= goroutines+slack && d.metric("process_open_fds") <= descriptors+slack
		})
		must(d.t, d.getPage(newClient(false)))
	}
}

// dial sends the start of a conversation by hand.
func (d *daemon) dial(text string) net.Conn {
	conn, err := net.Dial("tcp", d.address)
	must(d.t, err)
	d.t.Cleanup(func() { conn.Close() })
	conn.SetDeadline(time.Now().Add(patience))
	io.WriteString(conn, text)
	return conn
}

// patience only ends a test that hangs.
const patience = 2 * time.Minute

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
