package oauth

import (
	"context"
	"net/url"
	"regexp"
	"slices"

	"golang.org/x/net/idna"

	"webmcpd/policy"
	"webmcpd/proxy/mcp/relay"
)

// A Request is a client's request for a person's consent.
type Request struct {
	// ClientName is the client's own claim, and may be "".
	ClientName string
	// Publisher is the host that serves the client's metadata document, if it has one.
	Publisher string

	consent  relay.Consent
	redirect *url.URL
	state    string
	issuer   string
}

// IsRequest reports whether a query of the connect page comes from a client.
func IsRequest(query string) bool {
	params := policy.ParseParams(query)
	return params.Has("client_id") || params.Has("response_type") || params.Has("redirect_uri")
}

var challengePattern = regexp.MustCompile(`^[\w-]{43}$`)

// ParseRequest checks the query of an authorization request. With an error, the request
// is nil unless its redirect address is the client's own, and so may be told of the error.
func (s Server) ParseRequest(ctx context.Context, query string) (*Request, *Error) {
	params := policy.ParseParams(query)
	if refusal := checkRepeats(params); refusal != nil {
		return nil, refusal
	}
	consent := relay.Consent{ClientID: params.Get("client_id"), RedirectURI: params.Get("redirect_uri"), Challenge: params.Get("code_challenge")}
	c, refusal := s.findClient(ctx, consent.ClientID)
	if refusal != nil {
		return nil, refusal
	}
	redirect := s.parseRedirect(consent.RedirectURI)
	if redirect == nil || !slices.Contains(c.Redirects, s.digest(*redirect)) {
		return nil, &Error{"invalid_request", "The redirect_uri is not one that the client has registered for this site."}
	}
	request := &Request{ClientName: c.Name, consent: consent, redirect: redirect, state: params.Get("state"), issuer: s.resource()}
	if address, err := url.Parse(consent.ClientID); err == nil {
		request.Publisher = asciiHost(address)
	}
	switch {
	case params.Get("response_type") != "code":
		return request, &Error{"unsupported_response_type", "The response_type must be code."}
	case params.Get("code_challenge_method") != "S256" || !challengePattern.MatchString(consent.Challenge):
		return request, &Error{"invalid_request", "PKCE is required: send a code_challenge with the method S256."}
	}
	return request, s.checkResource(params)
}

func (s Server) findClient(ctx context.Context, id string) (client, *Error) {
	if !isDocumentID(id) || s.Documents == nil {
		return registeredClient(id)
	}
	doc, err := s.Documents.get(ctx, id)
	if err != nil {
		return client{}, &Error{"invalid_client", "The client's metadata document cannot be used: " + err.Error() + "."}
	}
	return s.newClient(doc.Name, doc.RedirectURIs), nil
}

// Approve pairs a browser for the request, and returns the address that takes the code to the client.
func (s Server) Approve(ctx context.Context, request *Request) (relay.Credentials, string, error) {
	credentials, code, err := s.Relay.Authorize(ctx, s.Site, request.consent)
	return credentials, request.answer(url.Values{"code": {code}}), err
}

// Refuse returns the address that tells the client of a refusal.
func (r *Request) Refuse(refusal *Error) string {
	return r.answer(url.Values{"error": {refusal.Code}, "error_description": {refusal.Description}})
}

// Decline returns the address that tells the client that the person said no.
func (r *Request) Decline() string { return r.Refuse(&Error{"access_denied", "The person declined."}) }

func (r *Request) answer(params url.Values) string {
	params.Set("iss", r.issuer)
	if r.state != "" {
		params.Set("state", r.state)
	}
	address := *r.redirect
	if address.RawQuery != "" {
		address.RawQuery += "&"
	}
	address.RawQuery += params.Encode()
	return address.String()
}

// IsLocal reports whether the answer goes to a program on the person's own computer.
func (r *Request) IsLocal() bool { return r.redirect.Scheme != "https" }

// IsLoopback reports whether the answer goes to a port of the person's own computer.
func (r *Request) IsLoopback() bool { return isLoopback(r.redirect) }

// Destination is the part of the redirect address that says who gets the code.
func (r *Request) Destination() string {
	if r.IsLocal() && !r.IsLoopback() {
		return r.redirect.Scheme + "://" + asciiHost(r.redirect)
	}
	return asciiHost(r.redirect)
}

// asciiHost spells a host so that it cannot pass for another by its letters' looks.
func asciiHost(address *url.URL) string {
	host, _ := idna.Punycode.ToASCII(address.Host) // it returns as much as it could convert
	return host
}
