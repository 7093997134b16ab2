// Package realapp runs real third-party applications for tests.
// The realsite script beside it installs and serves them.
package realapp

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"testing"

	"webmcpd/testsites/harness/checkout"
)

// Kind names an application.
type Kind string

// The applications that "make deps" installs.
const (
	DokuWiki  Kind = "dokuwiki"
	MediaWiki Kind = "mediawiki"
	WordPress Kind = "wordpress"
	Adminer   Kind = "adminer"
)

// The slower applications, which "make app-deps" installs. Tests that need them stay out of "make test".
const (
	Redmine   Kind = "redmine"
	Gitea     Kind = "gitea"
	Roundcube Kind = "roundcube"
	Syncthing Kind = "syncthing"
	NodeRED   Kind = "nodered"
)

// Kinds lists all nine applications.
var Kinds = []Kind{DokuWiki, MediaWiki, WordPress, Adminer, Redmine, Gitea, Roundcube, Syncthing, NodeRED}

// The administrator's account in every application.
const (
	User     = "admin"
	Password = "realsite-test-pw"
)

// App is a running application. Its methods fail the test that asked for it.
type App struct {
	Kind Kind
	// URL is the application's origin, which it believes to be its public address.
	URL string
	// Dir holds its state, such as DokuWiki's data/pages, and its server's log.
	Dir string

	t testing.TB
}

// Start runs a fresh application until the test ends.
func Start(t testing.TB, kind Kind) *App {
	t.Helper()
	server, err := serve(kind)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.stop)
	return server.appFor(t)
}

var shared sync.Map // Kind to func() (*server, error)

// Shared returns the one instance that all of a package's tests share, which saves seconds for each.
// It keeps what earlier tests changed, and ends with the test process.
func Shared(t testing.TB, kind Kind) *App {
	t.Helper()
	once, _ := shared.LoadOrStore(kind, sync.OnceValues(func() (*server, error) { return serve(kind) }))
	server, err := once.(func() (*server, error))()
	if err != nil {
		t.Fatal(err)
	}
	return server.appFor(t)
}

type server struct {
	kind     Kind
	url, dir string
	stop     func()
}

func (s *server) appFor(t testing.TB) *App { return &App{Kind: s.kind, URL: s.url, Dir: s.dir, t: t} }

func serve(kind Kind) (*server, error) {
	port, err := freePort()
	if err != nil {
		return nil, err
	}
	var stderr bytes.Buffer
	command := exec.Command("bash", checkout.Path("testsites/sites/realapp/realsite"), "serve", string(kind), port)
	command.Env = append(os.Environ(), "REALSITE_UNTIL_EOF=1")
	command.Stderr = &stderr
	stdin, inErr := command.StdinPipe()
	stdout, outErr := command.StdoutPipe()
	if err := errors.Join(inErr, outErr, command.Start()); err != nil {
		return nil, fmt.Errorf("starting %s: %w", kind, err)
	}
	stop := func() {
		_ = stdin.Close()
		_ = command.Wait() // a failure shows as a missing "ready" line
	}
	// The script bounds its own start-up, and closes its output if that fails.
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	words := strings.SplitN(strings.TrimSpace(line), " ", 3)
	if len(words) != 3 {
		stop()
		return nil, fmt.Errorf("%s did not start:\n%s", kind, &stderr)
	}
	return &server{kind: kind, url: words[1], dir: words[2], stop: stop}, nil
}

// freePort stays below the ports that the kernel hands out, since the application binds only seconds later.
// Ports are four apart, because Roundcube also takes the next two.
func freePort() (string, error) {
	for range 100 {
		port := strconv.Itoa(20000 + 4*rand.N(3000))
		if listener, err := net.Listen("tcp", "127.0.0.1:"+port); err == nil {
			return port, listener.Close()
		}
	}
	return "", errors.New("no free port")
}
