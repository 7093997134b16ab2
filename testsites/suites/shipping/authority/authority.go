// Package authority runs Pebble, Let's Encrypt's test authority, and a resolver for it, on loopback.
package authority

import (
	"crypto/x509"
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/letsencrypt/pebble/v2/ca"
	"github.com/letsencrypt/pebble/v2/db"
	"github.com/letsencrypt/pebble/v2/va"
	"github.com/letsencrypt/pebble/v2/wfe"
	"github.com/miekg/dns"
)

// Authority is a running Pebble. It stops when its test ends.
type Authority struct {
	// Directory is its ACME address, and DirectoryPEM the certificate to trust for that.
	Directory, DirectoryPEM string
	// Roots verify the certificates that it issues.
	Roots *x509.CertPool

	orders atomic.Int64
}

// Options say where challenges are validated: every name resolves to 127.0.0.1.
type Options struct {
	HTTPPort, HTTPSPort int
	// Seconds is a certificate's life; zero means 90 days.
	Seconds uint64
}

// Start runs an authority. It sets variables, so the test cannot be parallel.
func Start(t testing.TB, options Options) *Authority {
	t.Helper()
	t.Setenv("PEBBLE_VA_NOSLEEP", "1")
	t.Setenv("PEBBLE_WFE_NONCEREJECT", "0")
	t.Setenv("PEBBLE_AUTHZREUSE", "0")
	quiet, store := log.New(io.Discard, "", 0), db.NewMemoryStore()
	issuer := ca.New(quiet, store, "", "ecdsa", 0, 1, map[string]ca.Profile{"default": {ValidityPeriod: options.Seconds}})
	validator := va.New(quiet, options.HTTPPort, options.HTTPSPort, false, startResolver(t), store)
	front := wfe.New(quiet, store, validator, issuer, []string{"authority.test"}, false, false, 0, 0)
	handler := front.Handler()

	a := &Authority{Roots: x509.NewCertPool()}
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/order-plz") {
			a.orders.Add(1)
		}
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	a.Directory = server.URL + wfe.DirectoryPath
	a.DirectoryPEM = string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	a.Roots.AddCert(issuer.GetRootCert(0).Cert)
	return a
}

// Orders counts the certificates that have been asked for.
func (a *Authority) Orders() int { return int(a.orders.Load()) }

func startResolver(t testing.TB) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		_ = dns.ActivateAndServe(listener, nil, dns.HandlerFunc(func(w dns.ResponseWriter, query *dns.Msg) {
			reply := new(dns.Msg).SetReply(query)
			if question := query.Question[0]; question.Qtype == dns.TypeA {
				reply.Answer = []dns.RR{&dns.A{Hdr: dns.RR_Header{Name: question.Name, Rrtype: dns.TypeA, Class: dns.ClassINET}, A: net.IPv4(127, 0, 0, 1)}}
			}
			_ = w.WriteMsg(reply)
		}))
	}()
	return listener.Addr().String()
}
