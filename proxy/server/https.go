package server

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/mail"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/redis/go-redis/v9"
	"golang.org/x/net/idna"

	"webmcpd/policy"
	"webmcpd/proxy/mcp/store"
	"webmcpd/proxy/server/certs"
)

// HTTPS holds serve's flags for HTTPS, and what they open. The zero value is plain HTTP.
type HTTPS struct {
	Domains           []string
	Agree             bool
	Options           certs.Options
	RootsFile         string
	Storage, Redis    string
	CertFile, KeyFile string
	HTTPListen        string

	source certs.Source
	acme   *certs.ACME
	client *redis.Client
}

// On reports whether the public listener speaks HTTPS.
func (h *HTTPS) On() bool { return h.CertFile != "" || h.Automatic() }

// Automatic reports whether certificates come from an authority.
func (h *HTTPS) Automatic() bool { return h.CertFile == "" && (h.Agree || len(h.Domains) > 0) }

// Configure checks the flags against the first policy, and puts Domains in ASCII.
func (h *HTTPS) Configure(first *policy.Policy) (err error) {
	for i, typed := range h.Domains {
		h.Domains[i], err = idna.Lookup.ToASCII(strings.TrimSuffix(strings.TrimSpace(typed), "."))
		if err != nil || slices.Contains(strings.Split(h.Domains[i], "."), "") {
			return fmt.Errorf("--domain: %q is not a host name; write it like wiki.example.org, without scheme, port or wildcard", typed)
		}
	}
	switch {
	case h.KeyFile != "" && h.CertFile == "":
		return errors.New("--tls-key needs --tls-cert")
	case h.CertFile != "" && h.Agree:
		return errors.New("give either --tls-cert, for your own certificate, or --acme-agree, for automatic ones")
	case h.CertFile != "":
		h.source, err = certs.LoadFiles(h.CertFile, cmp.Or(h.KeyFile, h.CertFile))
		if err != nil {
			return fmt.Errorf("--tls-cert and --tls-key: %w", err)
		}
	case h.Automatic():
		return cmp.Or(h.configureAuthority(), h.checkNames(first))
	}
	return nil
}

func (h *HTTPS) configureAuthority() (err error) {
	if !h.Agree {
		return errors.New("--domain needs --acme-agree, to accept the certificate authority's terms, or your own certificate in --tls-cert")
	}
	if h.Options.Email != "" {
		contact, err := mail.ParseAddress(h.Options.Email)
		if err != nil {
			return fmt.Errorf("--acme-email: %q is not an e-mail address", h.Options.Email)
		}
		h.Options.Email = contact.Address
	}
	if h.RootsFile != "" {
		h.Options.Roots, err = certs.LoadRoots(h.RootsFile)
		if err != nil {
			return fmt.Errorf("--acme-ca: %w", err)
		}
	}
	return nil
}

// names are those that get automatic certificates under a policy.
func (h *HTTPS) names(current *policy.Policy) []string {
	if len(h.Domains) > 0 {
		return h.Domains
	}
	var hosts []string
	for _, site := range current.Sites {
		hosts = append(hosts, site.Host)
	}
	return hosts
}

func (h *HTTPS) checkNames(next *policy.Policy) error {
	if !h.Automatic() {
		return nil
	}
	if len(h.names(next)) == 0 {
		return errors.New("--acme-agree needs names to certify: give --domain, or list `sites` in the policy")
	}
	for _, name := range h.names(next) {
		if len(next.Sites) > 0 && !slices.ContainsFunc(next.Sites, func(site policy.Site) bool { return site.Host == name }) {
			return fmt.Errorf("--domain: %s is not among the policy's `sites`; without --domain, each of them gets a certificate", name)
		}
		if err := certs.CheckName(name, h.Options.Directory); err != nil {
			return err
		}
	}
	return nil
}

// redirectAddress is where to listen for plain HTTP, or "".
func (h *HTTPS) redirectAddress(listen string) string {
	if !h.On() || strings.EqualFold(h.HTTPListen, "off") {
		return ""
	}
	if host, standard := strings.CutSuffix(listen, ":443"); standard && h.HTTPListen == "" {
		return host + ":80"
	}
	return h.HTTPListen
}

// open returns the public listener's TLS configuration, or nil for plain HTTP.
func (h *HTTPS) open(open listeners) (*tls.Config, error) {
	if h.Automatic() {
		if err := h.openStorage(); err != nil {
			return nil, err
		}
		h.Options.HTTPS, h.Options.HTTP = tcpAddress(open.public), tcpAddress(open.redirect)
		h.acme = certs.NewACME(h.Options)
		h.source = h.acme
	}
	if h.source == nil {
		return nil, nil
	}
	return h.source.TLSConfig(), nil
}

func (h *HTTPS) openStorage() (err error) {
	if h.Redis != "" {
		h.client, err = store.Client(h.Redis)
		if err != nil {
			return fmt.Errorf("--redis: %w", err)
		}
		h.Options.Storage = certs.Redis(h.client)
		return nil
	}
	if h.Storage == "" {
		base, err := os.UserConfigDir()
		if err != nil {
			return fmt.Errorf("name a folder for certificates with --storage (%w)", err)
		}
		h.Storage = filepath.Join(base, "webmcpd")
	}
	h.Options.Storage, err = certs.Folder(h.Storage)
	if err != nil {
		return fmt.Errorf("--storage: certificates need a folder that can be written and that lasts (%w)", err)
	}
	return nil
}

// certify keeps the automatic certificates in step with a policy.
func (h *HTTPS) certify(current *policy.Policy) {
	if h.acme != nil {
		h.acme.Manage(h.names(current))
	}
}

func (h *HTTPS) redirect(public *url.URL, httpsPort int) http.Handler {
	if h.acme != nil {
		return h.acme.AnswerChallenges(certs.Redirect(public, httpsPort))
	}
	return certs.Redirect(public, httpsPort)
}

func (h *HTTPS) certificates() map[string]*x509.Certificate {
	if h.source == nil {
		return nil
	}
	return h.source.Certificates()
}

func (h *HTTPS) close() {
	if h.acme != nil {
		h.acme.Close()
	}
	if h.client != nil {
		_ = h.client.Close()
	}
}
