package api_test

import (
	"os"
	"path/filepath"
	"testing"

	"webmcpd/proxy/api"
)

func TestAuditLinesSurviveRotationAndStayWhole(t *testing.T) {
	for name, c := range map[string]struct {
		rotate func(path string) error
		want   string
	}{
		"none":          {func(string) error { return nil }, "cut sho\nfirst\nsecond\n"},
		"rename":        {func(path string) error { return os.Rename(path, path+".1") }, "second\n"},
		"copy-truncate": {func(path string) error { return os.Truncate(path, 0) }, "second\n"},
		"deletion":      {os.Remove, "second\n"},
		"rename and create": {func(path string) error {
			os.Rename(path, path+".1")
			return os.WriteFile(path, []byte("other\n"), 0o600)
		}, "other\nsecond\n"},
	} {
		path := filepath.Join(t.TempDir(), "audit.log")
		os.WriteFile(path, []byte("cut sho"), 0o600)
		file, err := api.OpenAuditFile(path)
		if err != nil {
			t.Fatal(err)
		}
		file.Write([]byte("first\n"))
		if err := c.rotate(path); err != nil {
			t.Fatal(err)
		}
		file.Write([]byte("second\n"))
		file.Close()
		if got, _ := os.ReadFile(path); string(got) != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
