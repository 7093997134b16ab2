package certs

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"log/slog"
	"os"
	"sync"
	"time"

	"webmcpd/proxy/api/health"
)

// rereadAfter is the age at which a handshake has the files read again.
const rereadAfter = time.Second

// Files is a certificate and key that the operator keeps, and may replace at any time.
type Files struct {
	certFile, keyFile string

	mutex   sync.Mutex
	current *tls.Certificate
	readAt  time.Time
	failure string
}

// LoadFiles reads a PEM certificate chain and its key, which may share one file.
func LoadFiles(certFile, keyFile string) (*Files, error) {
	f := &Files{certFile: certFile, keyFile: keyFile, readAt: time.Now()}
	var err error
	f.current, err = f.read()
	return f, err
}

func (f *Files) read() (*tls.Certificate, error) {
	chain, chainErr := os.ReadFile(f.certFile)
	key, keyErr := os.ReadFile(f.keyFile)
	if err := cmp.Or(chainErr, keyErr); err != nil {
		return nil, err
	}
	if bytes.Contains(key, []byte("ENCRYPTED PRIVATE KEY")) || bytes.Contains(key, []byte("4,ENCRYPTED")) {
		return nil, errors.New("the key has a passphrase; remove it with `openssl pkey`")
	}
	// Files that were joined may have a mark at the start of each part.
	mark := []byte("\ufeff")
	pair, err := tls.X509KeyPair(bytes.ReplaceAll(chain, mark, nil), bytes.ReplaceAll(key, mark, nil))
	return &pair, err
}

// certificate keeps the old pair while the files are unusable, as they are between the writing of one and the other.
func (f *Files) certificate() *tls.Certificate {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if time.Since(f.readAt) < rereadAfter {
		return f.current
	}
	f.readAt = time.Now()
	pair, err := f.read()
	health.Note(health.CertificateFiles, "", err)
	if err != nil {
		if f.failure != err.Error() {
			f.failure = err.Error()
			slog.Error("the certificate files are unusable, so the old certificate stays", "error", err)
		}
		return f.current
	}
	if !pair.Leaf.Equal(f.current.Leaf) {
		slog.Info("certificate reloaded", "expires", pair.Leaf.NotAfter)
	}
	f.current, f.failure = pair, ""
	return pair
}

// TLSConfig implements Source.
func (f *Files) TLSConfig() *tls.Config {
	return &tls.Config{GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return f.certificate(), nil }}
}

// Certificates implements Source.
func (f *Files) Certificates() map[string]*x509.Certificate {
	leaf := f.certificate().Leaf
	name := cmp.Or(leaf.Subject.CommonName, f.certFile)
	if len(leaf.DNSNames) > 0 {
		name = leaf.DNSNames[0]
	}
	return map[string]*x509.Certificate{name: leaf}
}
