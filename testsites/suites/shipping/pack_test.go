package shipping

import (
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"webmcpd/testsites/harness/front"
	"webmcpd/testsites/suites/shipping/authority"
)

// Each command runs as written. Only names and ports are replaced, and the authority by one on loopback.
func TestTheCommandsOfThePacksDeploymentStepsWork(t *testing.T) {
	site := upstream(t, front.Pages(map[string]string{"/": contact}).ServeHTTP)
	for _, access := range []string{"none", "repo"} {
		dir := t.TempDir()
		runIn(t, dir, binary, "scan", site, "--pack", ".", "--access", access)
		steps := strings.NewReplacer("\\\n", "", "policy.yaml", filepath.Join(dir, "policy.yaml"), "agents.example.org", "agents.test",
			"http://127.0.0.1:APPLICATION_PORT", site, "--public-url https://PUBLIC_NAME", "--public-url https://agents.test").Replace(read(t, filepath.Join(dir, "DEPLOY.md")))
		commands := regexp.MustCompile(`(?m)^webmcpd (.*)$`).FindAllStringSubmatch(steps, -1)
		if len(commands) < 5 {
			t.Fatalf("too few commands in\n%s", steps)
		}
		var served string
		for _, command := range commands {
			args := strings.Fields(strings.Replace(command[1], "https://PUBLIC_NAME", served, 1))
			listen := freeAddress(t)
			switch {
			case slices.Contains(args, "--domain"):
				pebble := authority.Start(t, authority.Options{HTTPPort: portOf(listen), HTTPSPort: portOf(listen)})
				serve(t, listen, append(args[1:], "--acme-directory", pebble.Directory, "--acme-ca", tempFile(t, pebble.DirectoryPEM),
					"--storage", t.TempDir(), "--http-listen", freeAddress(t))...)
				wantText(t, awaitPage(t, pebble.Roots, "https://"+named("agents.test", listen)).text, bootTag)
			case args[0] == "serve":
				serve(t, listen, append(args[1:], "--listen", listen)...)
				if got := get(t, "http://"+listen); got.StatusCode != http.StatusOK || !strings.Contains(got.text, bootTag) {
					t.Errorf("%s serves %d %.200s", command[0], got.StatusCode, got.text)
				}
				served = "http://" + listen
			default:
				runIn(t, dir, append([]string{binary}, args...)...)
			}
		}
	}
}
