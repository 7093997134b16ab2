// Package redistest runs a real redis-server for a test.
package redistest

import (
	"bufio"
	"io"
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
)

// Server is a redis-server on a loopback port. It stops when its test ends.
type Server struct {
	URL string

	t         testing.TB
	port, dir string
	process   *exec.Cmd
}

// Start returns a server that is ready and empty. In `make quick`, which needs Go alone, it skips the test.
func Start(t testing.TB) *Server {
	t.Helper()
	if os.Getenv("WEBMCPD_QUICK") != "" {
		t.Skip("needs redis-server")
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	s := &Server{URL: "redis://" + free.Addr().String(), t: t, port: strconv.Itoa(free.Addr().(*net.TCPAddr).Port), dir: t.TempDir()}
	_ = free.Close()
	s.Restart()
	t.Cleanup(s.Stop)
	return s
}

// Restart starts a stopped server again, with the data that it had.
func (s *Server) Restart() {
	s.t.Helper()
	s.process = exec.Command("redis-server", "--bind", "127.0.0.1", "--port", s.port, "--dir", s.dir, "--save", "", "--appendonly", "yes")
	log, _ := s.process.StdoutPipe()
	if err := s.process.Start(); err != nil {
		s.t.Fatal(err)
	}
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if strings.Contains(lines.Text(), "Ready to accept connections") {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return
		}
	}
	s.t.Fatal("redis-server did not start")
}

// Stop kills the server.
func (s *Server) Stop() {
	_ = s.process.Process.Kill()
	_ = s.process.Wait()
}
