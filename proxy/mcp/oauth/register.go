package oauth

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"webmcpd/policy/web"
	"webmcpd/proxy/api/inbound"
)

const (
	registrationLifetime = 90 * 24 * time.Hour
	maxRedirectURIs      = 10
	maxAddressLength     = 2000
	maxNameLength        = 60
)

// A client is one that has registered, or has a metadata document.
//
// A registration is not stored: its client_id is this struct, encoded. So it costs no memory, and every
// replica knows it. It needs no signature, since whoever could forge one could as well register it.
type client struct {
	Name string `json:"n,omitempty"`
	// Redirects holds a digest of each redirect address, which keeps the id short.
	Redirects []string `json:"r"`
	Issued    int64    `json:"t"`
	Nonce     string   `json:"x"`
}

var errUnknownClient = &Error{"invalid_client", "The client is not registered, or its registration has expired. Remove the server from the client and add it again."}

// ServeRegistration answers as RFC 7591 says. Every client is a public one, whatever it asks for.
func (s Server) ServeRegistration(w http.ResponseWriter, r *http.Request) {
	var metadata struct {
		Name         string   `json:"client_name"`
		RedirectURIs []string `json:"redirect_uris"`
	}
	body, err := inbound.ReadBody(w, r, maxBody)
	if err != nil || json.Unmarshal(body, &metadata) != nil {
		inbound.WriteJSON(w, http.StatusBadRequest, Error{"invalid_client_metadata", "Send the client's metadata as a JSON object of at most 32 KB."})
		return
	}
	hasBadAddress := slices.ContainsFunc(metadata.RedirectURIs, func(uri string) bool { return s.parseRedirect(uri) == nil })
	if count := len(metadata.RedirectURIs); count == 0 || count > maxRedirectURIs || hasBadAddress {
		inbound.WriteJSON(w, http.StatusBadRequest, Error{"invalid_redirect_uri", "Give 1 to 10 redirect_uris, without fragments and not on this site. " +
			"Each must use https, http on loopback, or an application's own scheme."})
		return
	}
	registered := s.newClient(metadata.Name, metadata.RedirectURIs)
	id, _ := json.Marshal(registered) // it holds only text and numbers
	inbound.WriteJSON(w, http.StatusCreated, &oauthex.ClientRegistrationResponse{
		ClientID:         base64.RawURLEncoding.EncodeToString(id),
		ClientIDIssuedAt: time.Unix(registered.Issued, 0),
		ClientRegistrationMetadata: oauthex.ClientRegistrationMetadata{
			ClientName:              registered.Name,
			RedirectURIs:            metadata.RedirectURIs,
			TokenEndpointAuthMethod: "none",
			GrantTypes:              grantTypes,
			ResponseTypes:           []string{"code"},
		},
	})
}

func (s Server) newClient(name string, redirectURIs []string) client {
	c := client{Name: cleanName(name), Issued: time.Now().Unix(), Nonce: rand.Text()[:8]}
	for _, uri := range redirectURIs {
		if address := s.parseRedirect(uri); address != nil {
			c.Redirects = append(c.Redirects, s.digest(*address))
		}
	}
	return c
}

func registeredClient(id string) (client, *Error) {
	var c client
	text, err := base64.RawURLEncoding.DecodeString(id)
	if err != nil || len(id) > maxAddressLength || json.Unmarshal(text, &c) != nil {
		return client{}, errUnknownClient
	}
	if time.Since(time.Unix(c.Issued, 0)).Abs() > registrationLifetime {
		return client{}, errUnknownClient
	}
	c.Name = cleanName(c.Name)
	return c, nil
}

// cleanName leaves nothing in a name that could hide or reorder the words around it.
func cleanName(name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) })
	letters := []rune(strings.Join(words, " "))
	return string(letters[:min(len(letters), maxNameLength)])
}

// browserSchemes are those that a browser handles itself, and so are no application's own.
var browserSchemes = []string{"about", "blob", "chrome", "data", "file", "filesystem", "ftp", "javascript", "vbscript", "view-source", "ws", "wss"}

// parseRedirect returns nil for an address that a code may not be sent to.
func (s Server) parseRedirect(uri string) *url.URL {
	address, err := url.Parse(uri)
	if err != nil || len(uri) > maxAddressLength || strings.ContainsAny(uri, `#\ `) {
		return nil
	}
	allowed := address.IsAbs() && !slices.Contains(browserSchemes, address.Scheme)
	switch address.Scheme {
	case "https":
		allowed = address.Hostname() != ""
	case "http":
		allowed = isLoopback(address)
	}
	// The site must not be sent a code.
	if !allowed || address.User != nil || web.OriginOf(address) == s.Origin {
		return nil
	}
	return address
}

func isLoopback(address *url.URL) bool {
	return address.Scheme == "http" && slices.Contains([]string{"127.0.0.1", "::1", "localhost"}, address.Hostname())
}

// digest stands for a redirect address on this site. A program on loopback takes whichever port is free (RFC 8252).
func (s Server) digest(address url.URL) string {
	if isLoopback(&address) {
		address.Host = address.Hostname()
	}
	sum := sha256.Sum256([]byte(s.Site + " " + address.String()))
	return base64.RawURLEncoding.EncodeToString(sum[:15])
}
