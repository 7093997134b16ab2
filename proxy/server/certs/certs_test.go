package certs_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"testing"
	"time"

	"github.com/caddyserver/certmagic"

	"webmcpd/proxy/mcp/store"
	"webmcpd/proxy/server/certs"
	"webmcpd/testsites/harness/await"
	"webmcpd/testsites/suites/bridge/redistest"
	"webmcpd/testsites/suites/shipping/authority"
)

func redisStorage(t *testing.T, address string) certmagic.Storage {
	client, err := store.Client(address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { client.Close() })
	return certs.Redis(client)
}

func TestACertificateIsRenewedWhileServingEvenIfStorageLostIt(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := listener.Addr().(*net.TCPAddr)
	pebble := authority.Start(t, authority.Options{HTTPPort: address.Port, HTTPSPort: address.Port, Seconds: 5})
	directoryRoots := x509.NewCertPool()
	directoryRoots.AppendCertsFromPEM([]byte(pebble.DirectoryPEM))
	storage := redisStorage(t, redistest.Start(t).URL)
	acme := certs.NewACME(certs.Options{Directory: pebble.Directory, Roots: directoryRoots, Storage: storage, HTTPS: address, CheckEvery: 300 * time.Millisecond})
	defer acme.Close()
	server := &http.Server{TLSConfig: acme.TLSConfig()}
	defer server.Close()
	go server.ServeTLS(listener, "", "")
	acme.Manage([]string{"wiki.test"})

	awaitAfter := func(earlier time.Time) (end time.Time) {
		t.Helper()
		await.Until(t, "a newer certificate", func() bool {
			if conn, err := tls.Dial("tcp", address.String(), &tls.Config{ServerName: "wiki.test", RootCAs: pebble.Roots}); err == nil {
				conn.Close()
				end = conn.ConnectionState().PeerCertificates[0].NotAfter
			}
			return end.After(earlier)
		})
		return end
	}
	renewed := awaitAfter(awaitAfter(time.Time{}))
	if err := storage.Delete(t.Context(), "certificates"); err != nil {
		t.Fatal(err)
	}
	awaitAfter(renewed)
}

func TestRedisStorageBehavesAsAFolderDoes(t *testing.T) {
	folder, err := certs.Folder(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for name, storage := range map[string]certmagic.Storage{"folder": folder, "Redis": redisStorage(t, redistest.Start(t).URL)} {
		ctx := t.Context()
		for _, key := range []string{"a/b/c", "a/b/d", "a/e", "ab/f"} {
			storage.Store(ctx, key, []byte(key))
		}
		for recursive, want := range map[bool][]string{false: {"a/b", "a/e"}, true: {"a/b", "a/b/c", "a/b/d", "a/e"}} {
			if keys, err := storage.List(ctx, "a", recursive); !slices.Equal(keys, want) {
				t.Errorf("%s lists %q, %v", name, keys, err)
			}
		}
		file, _ := storage.Stat(ctx, "a/e")
		directory, err := storage.Stat(ctx, "a/b")
		if !file.IsTerminal || directory.IsTerminal || err != nil {
			t.Errorf("%s: %v, %v, %v", name, file, directory, err)
		}
		if err := errors.Join(storage.Delete(ctx, "a"), storage.Delete(ctx, "a")); err != nil || storage.Exists(ctx, "a/e") || !storage.Exists(ctx, "ab") {
			t.Errorf("%s, deleting a directory: %v", name, err)
		}
		_, loadErr := storage.Load(ctx, "a/e")
		if _, listErr := storage.List(ctx, "a", false); !errors.Is(loadErr, fs.ErrNotExist) || !errors.Is(listErr, fs.ErrNotExist) {
			t.Errorf("%s, for what is missing: %v, %v", name, loadErr, listErr)
		}
	}
}

func TestALockInRedisHasOneHolder(t *testing.T) {
	address := redistest.Start(t).URL
	one, other := redisStorage(t, address), redisStorage(t, address)
	if err := one.Lock(t.Context(), "order"); err != nil {
		t.Fatal(err)
	}
	other.Unlock(t.Context(), "order")
	brief, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	if other.Lock(brief, "order") == nil {
		t.Fatal("two hold the lock")
	}
	shorterThanTheLease, cancel := context.WithTimeout(t.Context(), 15*time.Second)
	defer cancel()
	if err := errors.Join(one.Unlock(t.Context(), "order"), other.Lock(shorterThanTheLease, "order"), other.Unlock(t.Context(), "order")); err != nil {
		t.Error(err)
	}
}

func TestTheRedirectKeepsTheAddressAndTheMethod(t *testing.T) {
	public := &url.URL{Scheme: "https", Host: "wiki.test:444"}
	for _, c := range []struct {
		method, target string
		public         *url.URL
		port, status   int
		want           string
	}{
		{"GET", "http://wiki.test//other.test/?a=b", nil, 8080, 301, "https://wiki.test//other.test/?a=b"},
		{"GET", "http://wiki.test:80", nil, 443, 301, "https://wiki.test/"},
		{"POST", "http://[::1]:8081/a", nil, 8443, 308, "https://[::1]:8443/a"},
		{"GET", "http://wiki.test:8081/a", nil, 443, 301, "https://wiki.test/a"},
		{"GET", "http://other.test/a", public, 443, 301, "https://wiki.test:444/a"},
	} {
		got := httptest.NewRecorder()
		certs.Redirect(c.public, c.port).ServeHTTP(got, httptest.NewRequest(c.method, c.target, nil))
		if got.Code != c.status || got.Header().Get("Location") != c.want {
			t.Errorf("%s: %d %s", c.target, got.Code, got.Header().Get("Location"))
		}
	}
}

func TestNamesThatNoPublicAuthorityCertifiesAreRefused(t *testing.T) {
	for name, public := range map[string]bool{"wiki.example.org": true, "wiki.internal": false, "localhost": false, "192.0.2.1": false} {
		if (certs.CheckName(name, certs.DefaultDirectory) == nil) != public || certs.CheckName(name, "https://127.0.0.1/dir") != nil {
			t.Error(name)
		}
	}
}
