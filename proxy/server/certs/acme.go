package certs

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/caddyserver/certmagic"

	"webmcpd/proxy/api/health"
)

// DefaultDirectory is Let's Encrypt's.
const DefaultDirectory = certmagic.LetsEncryptProductionCA

// Options configure an ACME. Whoever starts one has agreed to the authority's terms.
type Options struct {
	// Directory is the authority's address.
	Directory string
	// Email is the account's contact; it may be empty.
	Email string
	// Roots are trusted for the directory; nil means the system's.
	Roots   *x509.CertPool
	Storage certmagic.Storage
	// HTTPS and HTTP are our listeners, which answer the authority's challenges. HTTP may be nil.
	HTTPS, HTTP *net.TCPAddr
	// CheckEvery is how often certificates are checked for renewal; zero means ten minutes.
	CheckEvery time.Duration
}

// ACME obtains and renews certificates for the names given to Manage. A handshake never starts an order.
type ACME struct {
	cache      *certmagic.Cache
	config     *certmagic.Config
	issuer     *certmagic.ACMEIssuer
	checkEvery time.Duration

	mutex   sync.Mutex
	managed map[string]context.CancelFunc
	keepers sync.WaitGroup
}

// Folder returns storage in a folder, which it creates and tries.
func Folder(path string) (certmagic.Storage, error) {
	path = filepath.Join(path, "v1") // the format's version
	if err := os.MkdirAll(path, 0o700); err != nil {
		return nil, err
	}
	trial, err := os.MkdirTemp(path, "trial")
	if err != nil {
		return nil, err
	}
	return &certmagic.FileStorage{Path: path}, os.Remove(trial)
}

// NewACME returns an ACME that manages no name yet. It must be closed.
func NewACME(options Options) *ACME {
	a := &ACME{managed: map[string]context.CancelFunc{}, checkEvery: cmp.Or(options.CheckEvery, certmagic.DefaultRenewCheckInterval)}
	logger := libraryLogger()
	a.cache = certmagic.NewCache(certmagic.CacheOptions{
		GetConfigForCert:   func(certmagic.Certificate) (*certmagic.Config, error) { return a.config, nil },
		RenewCheckInterval: a.checkEvery,
		Logger:             logger,
	})
	a.config = certmagic.New(a.cache, certmagic.Config{
		Storage: options.Storage, Logger: logger,
		ShouldEmitFunc: func(event string) bool { return event == "cert_obtained" || event == "cert_failed" },
		OnEvent: func(_ context.Context, event string, data map[string]any) error {
			name := fmt.Sprint(data["identifier"])
			failure, _ := data["error"].(error)
			health.Note(health.Certificate, name, failure)
			if event == "cert_obtained" {
				slog.Info("certificate obtained", "name", name, "renewal", data["renewal"])
			}
			return nil
		},
	})
	// certmagic opens listeners of its own for challenges, unless it finds ours at these addresses.
	template := certmagic.ACMEIssuer{
		CA: options.Directory, Email: options.Email, Agreed: true, TrustedRoots: options.Roots, Logger: logger,
		AltTLSALPNPort: options.HTTPS.Port, DisableHTTPChallenge: options.HTTP == nil,
	}
	if !options.HTTPS.IP.IsUnspecified() {
		template.ListenHost = options.HTTPS.IP.String()
	}
	if options.HTTP != nil {
		template.AltHTTPPort = options.HTTP.Port
	}
	a.issuer = certmagic.NewACMEIssuer(a.config, template)
	a.config.Issuers = []certmagic.Issuer{a.issuer}
	return a
}

// CheckName says why the authority at directory could never certify a name.
func CheckName(name, directory string) error {
	if directory == DefaultDirectory && (!certmagic.SubjectQualifiesForPublicCert(name) || certmagic.SubjectIsIP(name)) {
		return fmt.Errorf("%s is not a public host name, so it needs a private authority (--acme-directory) or your own certificate (--tls-cert)", name)
	}
	return nil
}

// Manage makes names the ones that have certificates. It returns at once, and failures are logged and tried again.
func (a *ACME) Manage(names []string) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	for name, stop := range a.managed {
		if !slices.Contains(names, name) {
			stop()
			delete(a.managed, name)
			a.cache.RemoveManaged([]certmagic.SubjectIssuer{{Subject: name}})
		}
	}
	for _, name := range names {
		if a.managed[name] == nil {
			ctx, stop := context.WithCancel(context.Background())
			a.managed[name] = stop
			a.keepers.Go(func() { a.keep(ctx, name) })
		}
	}
}

// keep makes up for two things in certmagic: it gives up for good if storage fails
// at the start, and it cannot renew a certificate that storage has lost.
func (a *ACME) keep(ctx context.Context, name string) {
	defer health.Clear(health.Certificate, name)
	defer health.Clear(health.CertificateStorage, name)
	for retry := time.Second; ctx.Err() == nil; retry = min(2*retry, time.Minute) {
		// Neither call does anything once the certificate is stored and loaded.
		err := a.config.ObtainCertAsync(ctx, name)
		if err == nil && ctx.Err() == nil {
			err = a.config.ManageAsync(ctx, []string{name})
		}
		if err != nil && ctx.Err() == nil {
			slog.Error("the certificate cannot be obtained or checked", "name", name, "error", err)
		}
		_, isRefused := errors.AsType[certmagic.ErrNoRetry](err)
		if isRefused {
			health.Clear(health.CertificateStorage, name)
			health.Note(health.Certificate, name, err)
		} else {
			health.Note(health.CertificateStorage, name, err)
		}
		pause := retry
		if isRefused {
			pause = time.Hour // authorities limit failed orders
		} else if a.newest(name) != nil {
			pause = a.checkEvery
		}
		select {
		case <-ctx.Done():
		case <-time.After(pause):
		}
	}
}

func (a *ACME) newest(name string) (newest *x509.Certificate) {
	for _, certificate := range a.cache.AllMatchingCertificates(name) {
		if newest == nil || certificate.Leaf.NotAfter.After(newest.NotAfter) {
			newest = certificate.Leaf
		}
	}
	return newest
}

// Certificates implements Source.
func (a *ACME) Certificates() map[string]*x509.Certificate {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	certificates := map[string]*x509.Certificate{}
	for name := range a.managed {
		certificates[name] = a.newest(name)
	}
	return certificates
}

// TLSConfig implements Source. It also answers TLS-ALPN challenges.
func (a *ACME) TLSConfig() *tls.Config {
	config := a.config.TLSConfig()
	config.NextProtos = append([]string{"h2", "http/1.1"}, config.NextProtos...)
	return config
}

// AnswerChallenges answers HTTP challenges, another replica's too, and leaves other requests to next.
func (a *ACME) AnswerChallenges(next http.Handler) http.Handler {
	return a.issuer.HTTPChallengeHandler(next)
}

// Close ends the orders under way, and releases their locks.
func (a *ACME) Close() {
	a.Manage(nil)
	a.keepers.Wait()
	a.cache.Stop()
}
