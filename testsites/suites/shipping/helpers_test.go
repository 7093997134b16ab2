package shipping

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"webmcpd/testsites/harness/await"
	"webmcpd/testsites/harness/browser"
)

const (
	checkout = "../../.."
	bootTag  = `boot.js" data-w`
	contact  = `<!doctype html><title>Contact</title><h1>Write to us</h1><p class=note>Closed on Sundays</p>
<form method=post action=/send toolname=write><label>Message <input name=message></label><button>Send</button></form>`
)

// binary is the program under test, which all tests share because linking takes seconds.
var binary string

func TestMain(m *testing.M) {
	folder, err := os.MkdirTemp("", "webmcpd")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(folder)
	binary = filepath.Join(folder, "webmcpd")
	if output, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", binary, "webmcpd/cmd/webmcpd").CombinedOutput(); err != nil {
		panic(string(output))
	}
	browser.Main(m)
}

// runIn runs a program to its end, and returns what it printed.
func runIn(t *testing.T, folder string, command ...string) string {
	t.Helper()
	cmd := exec.Command(command[0], command[1:]...)
	var complaints strings.Builder
	cmd.Dir, cmd.Stderr = folder, &complaints
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", command, err, output, &complaints)
	}
	return strings.TrimSpace(string(output))
}

type process struct {
	t       *testing.T
	cmd     *exec.Cmd
	logFile string
	ended   chan struct{}
}

// launch runs a program in a folder of its own until the test ends.
func launch(t *testing.T, command ...string) *process {
	t.Helper()
	folder := t.TempDir()
	p := &process{t: t, cmd: exec.Command(command[0], command[1:]...), logFile: filepath.Join(folder, "log"), ended: make(chan struct{})}
	log, err := os.Create(p.logFile)
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	p.cmd.Dir, p.cmd.Stdout, p.cmd.Stderr = folder, log, log
	if err := p.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() { p.cmd.Wait(); close(p.ended) }()
	t.Cleanup(func() {
		if p.stop(); t.Failed() {
			t.Logf("%s logged:\n%s", filepath.Base(command[0]), p.log())
		}
	})
	return p
}

// serve runs `webmcpd serve` until it accepts connections.
func serve(t *testing.T, listen string, flags ...string) *process {
	t.Helper()
	p := launch(t, append([]string{binary, "serve", "--listen", listen}, flags...)...)
	p.awaitLog("serving", 1)
	return p
}

func (p *process) log() string { return read(p.t, p.logFile) }

func (p *process) awaitLog(text string, times int) {
	p.t.Helper()
	await.Until(p.t, "the log to say "+text, func() bool {
		select {
		case <-p.ended:
			p.t.Fatal("the process ended")
		default:
		}
		return strings.Count(p.log(), text) >= times
	})
}

func (p *process) signal(signal syscall.Signal) { p.cmd.Process.Signal(signal) }

func (p *process) exitCode() int {
	<-p.ended
	return p.cmd.ProcessState.ExitCode()
}

func (p *process) stop() int {
	p.signal(syscall.SIGTERM)
	return p.exitCode()
}

func freeAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

func portOf(address string) int {
	port, _ := strconv.Atoi(address[strings.LastIndex(address, ":")+1:])
	return port
}

// named is an address on loopback under another host name.
func named(name, address string) string { return name + ":" + strconv.Itoa(portOf(address)) }

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// write replaces a file in one step.
func write(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.WriteFile(path+".new", []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Rename(path+".new", path); err != nil {
		t.Fatal(err)
	}
	return path
}

func tempFile(t *testing.T, content string) string {
	return write(t, filepath.Join(t.TempDir(), "file"), content)
}

func upstream(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// titled is a site whose every page has this title, and a link to the site's own address.
func titled(t *testing.T, title string) string {
	return upstream(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		io.WriteString(w, "<!doctype html><title>"+title+`</title><a href="http://`+r.Host+`/next">Next</a>`)
	})
}

// visitor finds every name at 127.0.0.1, follows no redirect, and shakes hands anew for each request.
func visitor(roots *x509.CertPool) *http.Client {
	return &http.Client{
		Timeout:       time.Minute,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			TLSClientConfig: &tls.Config{RootCAs: roots}, ForceAttemptHTTP2: true, DisableKeepAlives: true,
			DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
				return new(net.Dialer).DialContext(ctx, network, named("127.0.0.1", address))
			},
		},
	}
}

type reply struct {
	*http.Response
	text string
}

func try(client *http.Client, address string) (reply, error) {
	res, err := client.Get(address)
	if err != nil {
		return reply{}, err
	}
	defer res.Body.Close()
	body, err := io.ReadAll(res.Body)
	return reply{res, string(body)}, err
}

func get(t *testing.T, address string) reply {
	t.Helper()
	got, err := try(visitor(nil), address)
	if err != nil {
		t.Fatal(err)
	}
	return got
}

// awaitPage waits for a server that is starting, or that has no certificate yet.
func awaitPage(t *testing.T, roots *x509.CertPool, address string) (got reply) {
	t.Helper()
	await.Until(t, address, func() bool {
		var err error
		got, err = try(visitor(roots), address)
		return err == nil
	})
	return got
}

func wantText(t *testing.T, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%.3000s", want, got)
		}
	}
}
