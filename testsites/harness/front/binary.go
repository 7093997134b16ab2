package front

import (
	"os/exec"
	"path/filepath"
	"testing"
)

// Binary builds the webmcpd command and returns its path, which lasts until the test ends.
// Linking takes seconds, so let subtests share one.
func Binary(t testing.TB) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "webmcpd")
	build := exec.CommandContext(t.Context(), "go", "build", "-ldflags=-s -w", "-o", path, "webmcpd/cmd/webmcpd")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("building webmcpd: %v\n%s", err, output)
	}
	return path
}
