package chromium

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"io"
	"log"
	"maps"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"webmcpd/policy/filetype"
	"webmcpd/policy/web"
	"webmcpd/proxy/api"
)

const (
	// longPoll is how long a request may keep a page from counting as loaded.
	longPoll = 5 * time.Second
	// maxNoted bounds each list of what was held.
	maxNoted = 100
)

// Held lists what the browser asked for in vain. Each list is sorted.
type Held struct {
	// Writes are methods with their paths, and Refused the paths that vet turned down.
	Writes, Refused []string
	// Hosts are the other sites from which scripts were to come.
	Hosts []string
}

// gateway is the server to which the browser resolves every name.
type gateway struct {
	origin           web.Origin
	front            http.Handler
	vet              func(*url.URL, bool) error
	server           *http.Server
	address, keyHash string

	mu                     sync.Mutex
	writes, refused, hosts map[string]bool
	// pending holds when each request under way began.
	pending map[*http.Request]time.Time
	// answered holds the paths that this page has had an answer from, and polled those that have kept one waiting.
	answered, polled map[string]bool
}

func newGateway(site *url.URL, front http.Handler, vet func(*url.URL, bool) error) (*gateway, error) {
	certificate, keyHash, err := selfSigned()
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	g := &gateway{
		origin: web.OriginOf(site), front: front, vet: vet, address: listener.Addr().String(), keyHash: keyHash,
		writes: map[string]bool{}, refused: map[string]bool{}, hosts: map[string]bool{},
		pending: map[*http.Request]time.Time{}, answered: map[string]bool{}, polled: map[string]bool{},
	}
	if site.Scheme == "https" {
		listener = tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{certificate}})
	}
	g.server = &http.Server{Handler: g, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}
	go func() { _ = g.server.Serve(listener) }() // it ends with close
	return g, nil
}

// selfSigned returns a certificate, and the hash by which the browser is told to trust it. The site's own is checked by the front.
func selfSigned() (tls.Certificate, string, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return tls.Certificate{}, "", err
	}
	template := &x509.Certificate{NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().AddDate(0, 1, 0), DNSNames: []string{"localhost"}}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return tls.Certificate{}, "", err
	}
	public, err := x509.MarshalPKIXPublicKey(key.Public())
	hash := sha256.Sum256(public)
	return tls.Certificate{Certificate: [][]byte{signed}, PrivateKey: key}, base64.StdEncoding.EncodeToString(hash[:]), err
}

func (g *gateway) close() { _ = g.server.Close() } // nothing is left to answer

func (g *gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	address := *r.URL
	address.Scheme, address.Host = g.origin.Scheme, r.Host
	isPage := r.Header.Get("Upgrade-Insecure-Requests") != ""
	switch {
	case web.OriginOf(&address) != g.origin:
		refuse(w, isPage)
		return
	case strings.HasPrefix(address.Path, api.Prefix):
	case g.vet(&address, isPage) != nil:
		g.note(g.refused, address.Path)
		refuse(w, isPage)
		return
	}
	defer g.track(r)()
	g.front.ServeHTTP(w, r)
	if w.Header().Get("Server-Timing") == "webmcpd-simulated" {
		g.note(g.writes, r.Method+" "+address.Path)
	}
}

// refuse leaves a browser on the page that it wanted to go from.
func refuse(w http.ResponseWriter, isPage bool) {
	if isPage {
		w.WriteHeader(http.StatusNoContent)
		return
	}
	w.WriteHeader(http.StatusForbidden)
}

// noteScript is told by the browser, since a connection in another scheme never becomes a request here.
func (g *gateway) noteScript(raw string) {
	address, err := url.Parse(raw)
	if err == nil && strings.HasPrefix(address.Scheme, "http") && web.OriginOf(address) != g.origin {
		g.note(g.hosts, address.Host)
	}
}

func (g *gateway) note(list map[string]bool, entry string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if len(list) < maxNoted {
		list[entry] = true
	}
}

// track counts a request as under way until the function that it returns is called.
func (g *gateway) track(r *http.Request) func() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.pending[r] = time.Now()
	return func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		delete(g.pending, r)
		g.answered[r.URL.Path] = true
	}
}

// newPage forgets what the last page has loaded.
func (g *gateway) newPage() {
	g.mu.Lock()
	defer g.mu.Unlock()
	clear(g.answered)
}

// progress counts the paths that have answered, and reports whether the page still waits for one.
func (g *gateway) progress() (answered int, isWaiting bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for r, began := range g.pending {
		path := r.URL.Path
		isPartOfPage := filetype.Of(path).IsStatic() || r.Header.Get("Upgrade-Insecure-Requests") != ""
		if time.Since(began) > longPoll && !isPartOfPage {
			g.polled[path] = true
		}
		isWaiting = isWaiting || !g.polled[path]
	}
	return len(g.answered), isWaiting
}

func (g *gateway) report() Held {
	g.mu.Lock()
	defer g.mu.Unlock()
	return Held{Writes: slices.Sorted(maps.Keys(g.writes)), Refused: slices.Sorted(maps.Keys(g.refused)), Hosts: slices.Sorted(maps.Keys(g.hosts))}
}
