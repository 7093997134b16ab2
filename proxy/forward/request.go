package forward

import (
	"log/slog"
	"net/http"
	"net/url"
	"strings"

	"webmcpd/policy/filetype"
	"webmcpd/proxy/forward/addrmap"
	"webmcpd/safety/secrets"
)

// Request is a visitor's request, with the public origin that it was made to.
type Request struct {
	*http.Request
	*view
	site *Site
	// revalidating is set if the client holds a current copy of a response that we changed.
	revalidating bool
	// Unanswered says why the site gave no response, and NeedsPublicName why mapping its address is not enough. Both are for the operator.
	Unanswered, NeedsPublicName string
	// DialFailed is set if the site gave no response because it took no connection.
	DialFailed bool
}

// Excluded reports whether the policy leaves this path alone.
func (r *Request) Excluded() bool { return r.site.options.Policy.Excludes(r.URL.Path) }

// Address is the request's address as the visitor sees it.
func (r *Request) Address() *url.URL {
	address := *r.URL
	address.Scheme, address.Host = r.Public.Scheme, r.Public.Authority()
	return &address
}

// Outward replaces the site's address with the public one. It is nil if nothing is mapped.
func (r *Request) Outward() *addrmap.Replacer {
	if r.Mapping == nil {
		return nil
	}
	return r.Mapping.Out
}

// SafePath names the request by its path alone: queries and path parameters hold session ids and tokens.
func (r *Request) SafePath() string {
	escaped, _, _ := strings.Cut(r.URL.EscapedPath(), ";")
	redactor := secrets.NewRedactor(r.site.options.Policy.SecretPatterns())
	redactor.LearnURL(escaped)
	return redactor.Text(escaped)
}

// Log writes a line about this request.
func (r *Request) Log(level slog.Level, message string, attributes ...any) {
	logger := r.site.options.Logger
	if logger.Enabled(r.Context(), level) {
		logger.Log(r.Context(), level, message, append([]any{"method", r.Method, "path", r.SafePath()}, attributes...)...)
	}
}

// WarnOfHandover tells the operator that the site has given its own address to a third party.
func (r *Request) WarnOfHandover(thirdParty *url.URL) {
	r.NeedsPublicName = "It tells " + thirdParty.Host + " to send visitors back to its own address, as a login or a payment does."
	r.Log(slog.LevelWarn, "the site tells a third party to send visitors back to its own address, past the proxy; "+
		"give the site its public name and use --preserve-host", "third_party", thirdParty.Host)
}

// Caller is who a request seems to come from.
type Caller int

// The callers, least like a person opening a page first.
const (
	Script Caller = iota
	// PossiblePage is a frame, a service worker passing a navigation on, or a client that does not say.
	PossiblePage
	Navigation
)

// Caller goes by the request's headers.
func (r *Request) Caller() Caller {
	destination := r.Header.Get("Sec-Fetch-Dest")
	switch {
	case destination == "document", destination == "frame":
		return Navigation
	case destination == "iframe":
		return PossiblePage
	case r.namesScriptLibrary():
		return Script
	case destination == "" && r.acceptsHTML():
		// Browsers send no Sec-Fetch headers over plain HTTP.
		return Navigation
	case r.acceptsHTML(), destination == "" && r.Header["Accept"] == nil:
		return PossiblePage
	}
	return Script
}

func (r *Request) namesScriptLibrary() bool {
	header := r.Header
	return strings.EqualFold(header.Get("X-Requested-With"), "XMLHttpRequest") ||
		header["Hx-Request"] != nil || header["X-Pjax"] != nil || header["Turbo-Frame"] != nil
}

func (r *Request) acceptsHTML() bool {
	return strings.Contains(r.Header.Get("Accept"), "text/html") || r.Header.Get("Sec-Fetch-Dest") == "document"
}

// Reads reports whether the method is GET or HEAD.
func (r *Request) Reads() bool { return r.Method == http.MethodGet || r.Method == http.MethodHead }

// wantsPage guesses, before there is a response, whether a request is for a document.
func (r *Request) wantsPage() bool {
	namesFile := filetype.Of(r.URL.Path).IsStatic()
	return r.Reads() && r.acceptsHTML() && r.Caller() != Script && !namesFile
}
