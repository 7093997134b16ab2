//go:build bench

package bench

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"webmcpd/testsites/harness/await"
)

// proxyCore is the one core that every proxy is confined to. The make target keeps the load on core 0.
const proxyCore = "1"

// server is a running proxy.
type server struct {
	name, address string
	pid           int
}

func start(t testing.TB, name string, command func(address string) []string) server {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	address := listener.Addr().String()
	listener.Close()
	process := exec.Command("taskset", append([]string{"-c", proxyCore}, command(address)...)...)
	home := t.TempDir()
	process.Env = append(os.Environ(), "HOME="+home, "XDG_DATA_HOME="+home, "XDG_CONFIG_HOME="+home)
	process.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	log, err := os.Create(filepath.Join(home, "log"))
	must(t, err)
	defer log.Close()
	process.Stderr = log
	must(t, process.Start())
	t.Cleanup(func() { process.Process.Kill(); process.Wait() })
	t.Cleanup(func() {
		if text, _ := os.ReadFile(log.Name()); t.Failed() {
			t.Logf("%s said: %s", name, text)
		}
	})
	await.Until(t, name+" to listen", func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
	return server{name, address, process.Process.Pid}
}

func configFile(t testing.TB, format string, values ...any) string {
	path := filepath.Join(t.TempDir(), "config")
	must(t, os.WriteFile(path, fmt.Appendf(nil, format, values...), 0o644))
	return path
}

func startWebmcpd(t testing.TB, binary string, upstream *site, flags ...string) server {
	return start(t, "webmcpd", func(address string) []string {
		return append([]string{binary, "serve", "--upstream", upstream.URL, "--listen", address}, flags...)
	})
}

const nginxConfig = `daemon off; master_process off; pid nginx.pid; error_log stderr;
events { worker_connections 2048; }
http {
  access_log off; keepalive_requests 1000000;
  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
  upstream site { server %s; keepalive 512; keepalive_requests 1000000; }
  server {
    listen %s;
    gzip on; gzip_comp_level 1;
    location / {
      proxy_pass http://site; proxy_http_version 1.1;
      proxy_set_header Connection ""; proxy_set_header Accept-Encoding "";
      proxy_buffers 16 32k; proxy_max_temp_file_size 0;
      sub_filter '</head>' '<script src="/boot.js"></script></head>';
    }
  }
}`

func startNginx(t testing.TB, upstream *site) server {
	return start(t, "nginx", func(address string) []string {
		config := configFile(t, nginxConfig, upstream.Listener.Addr(), address)
		return []string{"nginx", "-e", "stderr", "-p", filepath.Dir(config), "-c", config}
	})
}

const caddyConfig = `{
  admin off
  auto_https off
}
http://%s {
  bind 127.0.0.1
  encode zstd gzip
  reverse_proxy %s {
    transport http {
      keepalive_idle_conns_per_host 512
      compression off
    }
  }
}`

func startCaddy(t testing.TB, upstream *site) server {
	return start(t, "Caddy", func(address string) []string {
		return []string{"caddy", "run", "--adapter", "caddyfile", "--config", configFile(t, caddyConfig, address, upstream.Listener.Addr())}
	})
}

// bareArgument makes this test program a bare httputil proxy.
const bareArgument = "bare-proxy"

func startBare(t testing.TB, upstream *site) server {
	return start(t, "httputil", func(address string) []string { return []string{os.Args[0], bareArgument, address, upstream.URL} })
}

func serveBare(address, upstream string) {
	target, _ := url.Parse(upstream)
	panic(http.ListenAndServe(address, &httputil.ReverseProxy{
		Rewrite:    func(r *httputil.ProxyRequest) { r.SetURL(target) },
		Transport:  &http.Transport{MaxIdleConnsPerHost: 512, DisableCompression: true},
		BufferPool: &bufferPool{sync.Pool{New: func() any { return new([32 << 10]byte) }}},
	}))
}

type bufferPool struct{ pool sync.Pool }

func (p *bufferPool) Get() []byte       { return p.pool.Get().(*[32 << 10]byte)[:] }
func (p *bufferPool) Put(buffer []byte) { p.pool.Put((*[32 << 10]byte)(buffer)) }

// cpuTime is how long the process's threads have run, in the kernel too.
func (s server) cpuTime() (total time.Duration) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", s.pid))
	for _, thread := range threads {
		text, _ := os.ReadFile(thread)
		running, _, _ := strings.Cut(string(text), " ")
		nanoseconds, _ := strconv.ParseInt(running, 10, 64)
		total += time.Duration(nanoseconds)
	}
	return total
}

// memory returns a line of /proc's status in MB: VmRSS for now, or VmHWM for the peak.
func (s server) memory(t testing.TB, field string) float64 {
	var kilobytes float64
	_, err := fmt.Sscan(procField(fmt.Sprintf("/proc/%d/status", s.pid), field), &kilobytes)
	must(t, err)
	return kilobytes * 1024 / 1e6
}

func procField(file, field string) string {
	text, _ := os.ReadFile(file)
	_, rest, _ := strings.Cut(string(text), field)
	value, _, _ := strings.Cut(rest, "\n")
	return strings.TrimLeft(value, ": \t")
}

func describeMachine() string {
	load, _ := os.ReadFile("/proc/loadavg")
	return fmt.Sprintf("%s, %s, load average %.14s", procField("/proc/cpuinfo", "model name"), runtime.Version(), load)
}
