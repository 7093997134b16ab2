//go:build unix

package api_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"webmcpd/proxy/api"
)

func TestALineThatAFullDiskCutsShortIsNotGluedToTheNext(t *testing.T) {
	// The limit holds for every file of the process, so it is far above the size of any other.
	const room = 1 << 20
	path := filepath.Join(t.TempDir(), "audit.log")
	earlier := strings.Repeat("x", room-4) + "\n"
	os.WriteFile(path, []byte(earlier), 0o600)
	file, err := api.OpenAuditFile(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()

	var usual syscall.Rlimit
	syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual)
	syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: room, Max: usual.Max})
	_, cutErr := file.Write([]byte("cut short\n"))
	_, lostErr := file.Write([]byte("lost\n"))
	syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual)
	file.Write([]byte("whole\n"))

	content, _ := os.ReadFile(path)
	added := strings.TrimPrefix(string(content), earlier)
	if cutErr == nil || lostErr == nil || added != "cut\nwhole\n" {
		t.Errorf("added %.50q, with the errors %v and %v", added, cutErr, lostErr)
	}
}
