package upstream

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync"
)

// ErrSharedConnection refuses an NTLM sign-in that arrives on a connection which several people may share.
var ErrSharedConnection = errors.New("NTLM signs in a connection, and this one may be shared by several people")

// A ClientConn stands for one visitor's own connection to us. NTLM and Negotiate sign
// in a connection rather than a request, so from the first such request on, that
// visitor gets a connection to the site that nobody else uses.
type ClientConn struct {
	mutex   sync.Mutex
	private *http.Transport
}

type clientConnKey struct{}

// WithClientConn returns a context whose requests belong to client. A nil client marks a connection that may be shared.
func WithClientConn(ctx context.Context, client *ClientConn) context.Context {
	return context.WithValue(ctx, clientConnKey{}, client)
}

// Close ends the visitor's connection to the site, as soon as it is not in use.
func (c *ClientConn) Close() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.private != nil {
		c.private.CloseIdleConnections()
	}
}

func (t *Transport) transportFor(r *http.Request) (*http.Transport, error) {
	bound, ntlm := bindsConnection(r.Header["Authorization"])
	client, _ := r.Context().Value(clientConnKey{}).(*ClientConn)
	switch {
	case client != nil:
		client.mutex.Lock()
		defer client.mutex.Unlock()
		if bound && client.private == nil {
			client.private = t.shared.Clone()
			client.private.MaxConnsPerHost, client.private.IdleConnTimeout = 1, 0
		}
		if client.private != nil {
			return client.private, nil
		}
	case ntlm:
		return nil, ErrSharedConnection
	case bound:
		// Kerberos needs only one request, so a connection used once will do.
		once := t.shared.Clone()
		once.DisableKeepAlives = true
		return once, nil
	}
	return t.shared, nil
}

// ntlmSignature is how "NTLMSSP" starts in base64.
const ntlmSignature = "TlRMTVNT"

func bindsConnection(authorization []string) (bound, ntlm bool) {
	for _, value := range authorization {
		scheme := strings.ToLower(value[:min(len(value), len("negotiate"))])
		isNTLM := strings.HasPrefix(scheme, "ntlm")
		if isNTLM || strings.HasPrefix(scheme, "negotiate") || strings.HasPrefix(scheme, "kerberos") {
			bound = true
			ntlm = ntlm || isNTLM || strings.Contains(value, ntlmSignature)
		}
	}
	return bound, ntlm
}
