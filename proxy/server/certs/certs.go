// Package certs provides the certificates for HTTPS: from an ACME authority, or from the operator's files.
package certs

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
)

// A Source has the certificates of an HTTPS listener.
type Source interface {
	// TLSConfig returns the listener's configuration.
	TLSConfig() *tls.Config
	// Certificates returns each name's certificate, or nil while it has none.
	Certificates() map[string]*x509.Certificate
}

// Redirect sends every request to the same address over HTTPS: at public if that is
// not nil, and otherwise at the request's own host name, where the listener has httpsPort.
func Redirect(public *url.URL, httpsPort int) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked := url.URL{Host: r.Host}
		var authority string
		switch {
		case public != nil:
			authority = public.Host
		case r.Host == "":
			http.Error(w, "Use HTTPS.", http.StatusBadRequest)
			return
		// A request that came to the standard port goes to the standard port, whatever a container maps them to.
		case cmp.Or(asked.Port(), "80") == "80":
			authority = strings.TrimSuffix(r.Host, ":80")
		default:
			authority = strings.TrimSuffix(net.JoinHostPort(asked.Hostname(), strconv.Itoa(httpsPort)), ":443")
		}
		status := http.StatusPermanentRedirect
		if r.Method == http.MethodGet || r.Method == http.MethodHead {
			status = http.StatusMovedPermanently // which the oldest clients know too
		}
		w.Header().Set("Location", "https://"+authority+"/"+strings.TrimPrefix(r.URL.RequestURI(), "/"))
		w.WriteHeader(status)
	})
}

// LoadRoots returns the system's authorities and those in a PEM file.
func LoadRoots(path string) (*x509.CertPool, error) {
	pem, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		return nil, err
	}
	if !roots.AppendCertsFromPEM([]byte(strings.TrimPrefix(string(pem), "\ufeff"))) {
		return nil, fmt.Errorf("%s holds no PEM certificate", path)
	}
	return roots, nil
}
