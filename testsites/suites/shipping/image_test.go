//go:build release

package shipping

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"webmcpd/testsites/sites/realapp"
	"webmcpd/testsites/suites/shipping/authority"
)

// buildah is the command line of a buildah whose images last as long as the test.
type buildah []string

func (b buildah) command(args ...string) []string { return slices.Concat(b, args) }

func (b buildah) do(t *testing.T, args ...string) string {
	t.Helper()
	return runIn(t, checkout, b.command(args...)...)
}

// standInBuilder makes an image with what the Dockerfile needs of golang's: Go, a shell, mkdir and the CA roots.
func (b buildah) standInBuilder(t *testing.T) string {
	container := b.do(t, "from", "scratch")
	root := b.do(t, "mount", container)
	files := []string{"/bin/sh", "/bin/mkdir", "/etc/ssl/certs/ca-certificates.crt"}
	files = append(files, regexp.MustCompile(`/\S+\.so\S*`).FindAllString(runIn(t, "/", "ldd", "/bin/sh", "/bin/mkdir"), -1)...)
	slices.Sort(files)
	runIn(t, "/", slices.Concat([]string{"cp", "--dereference", "--parents"}, slices.Compact(files), []string{root})...)
	runIn(t, root, "mkdir", "tmp", "goroot")
	b.do(t, "config", "--env", "PATH=/goroot/bin:/bin", "--env", "GOMODCACHE=/modules", "--env", "GOCACHE=/cache", "--env", "GOPROXY=off", container)
	b.do(t, "commit", "--quiet", container, "localhost/builder")
	return "localhost/builder"
}

func TestTheImageFrontsASite(t *testing.T) {
	b := buildah{"buildah", "--storage-driver", "vfs", "--root", t.TempDir(), "--runroot", t.TempDir()}
	// Other users must be able to reach the container's files.
	os.Chmod(filepath.Dir(t.TempDir()), 0o755)
	runIn(t, checkout, "go", "mod", "download")
	paths := strings.Fields(runIn(t, checkout, "go", "env", "GOROOT", "GOMODCACHE", "GOCACHE"))
	b.do(t, "bud", "--isolation", "chroot", "--format", "docker", "--pull-never", "--tag", "localhost/webmcpd",
		"--build-arg", "BUILDER="+b.standInBuilder(t), "--build-arg", "VERSION=1.2.3",
		"--volume", paths[0]+":/goroot:ro", "--volume", paths[1]+":/modules", "--volume", paths[2]+":/cache", ".")

	var image struct {
		Docker struct {
			Config struct {
				Entrypoint, Cmd []string
				Healthcheck     struct{ Test []string }
			}
		}
	}
	if err := json.Unmarshal([]byte(b.do(t, "inspect", "--type", "image", "localhost/webmcpd")), &image); err != nil {
		t.Fatal(err)
	}
	config := image.Docker.Config
	container := b.do(t, "from", "--pull-never", "localhost/webmcpd")
	root := b.do(t, "mount", container)
	wantText(t, read(t, root+"/etc/ssl/certs/ca-certificates.crt"), "BEGIN CERTIFICATE")
	t.Log(runIn(t, root, "du", "-sh", "."))
	inside := func(variables []string, command ...string) []string {
		args := []string{"run", "--isolation", "chroot"}
		for _, variable := range variables {
			args = append(args, "--env", "WEBMCPD_"+variable)
		}
		return b.command(slices.Concat(args, []string{container}, command)...)
	}
	// There is no network namespace to publish a port from, so the listeners are moved to loopback.
	start := func(t *testing.T, listen string, variables ...string) {
		variables = append(variables, "LISTEN="+listen)
		p := launch(t, inside(variables, slices.Concat(config.Entrypoint, config.Cmd)...)...)
		p.awaitLog("serving", 1)
		server := leafProcess(t, p.cmd.Process.Pid)
		t.Cleanup(func() {
			if syscall.Kill(server, syscall.SIGTERM); p.exitCode() != 0 {
				t.Errorf("exit code %d", p.exitCode())
			}
		})
		wantText(t, read(t, "/proc/"+strconv.Itoa(server)+"/status"), "Uid:\t65532")
		wantText(t, runIn(t, ".", inside(variables, config.Healthcheck.Test[1:]...)...), "ok")
	}
	wantText(t, runIn(t, ".", inside(nil, "/webmcpd", "--version")...), "1.2.3")

	t.Run("over HTTP, writing nothing", func(t *testing.T) {
		listen := freeAddress(t)
		start(t, listen, "UPSTREAM="+realapp.Shared(t, realapp.DokuWiki).URL)
		useWiki(t, listen)
		if owned := runIn(t, root, "find", ".", "-uid", "65532"); owned != "./data" {
			t.Errorf("the user owns:\n%s", owned)
		}
	})
	t.Run("with an automatic certificate", func(t *testing.T) {
		https, plain := freeAddress(t), freeAddress(t)
		pebble := authority.Start(t, authority.Options{HTTPPort: portOf(plain), HTTPSPort: portOf(https)})
		os.WriteFile(root+"/pebble.pem", []byte(pebble.DirectoryPEM), 0o644)
		start(t, https, "UPSTREAM="+titled(t, "Wiki"), "HTTP_LISTEN="+plain,
			"DOMAIN=wiki.test", "ACME_AGREE=true", "ACME_DIRECTORY="+pebble.Directory, "ACME_CA=/pebble.pem")
		wantText(t, awaitPage(t, pebble.Roots, "https://"+named("wiki.test", https)).text, bootTag)
		wantText(t, runIn(t, root, "find", "data"), "wiki.test.key")
	})
}

// leafProcess follows buildah's helpers down to the program that they run.
func leafProcess(t *testing.T, pid int) int {
	for {
		child, err := strconv.Atoi(runIn(t, ".", "sh", "-c", "pgrep -P "+strconv.Itoa(pid)+" || true"))
		if err != nil {
			return pid
		}
		pid = child
	}
}
