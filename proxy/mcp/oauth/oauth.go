// Package oauth is the authorization server that MCP specifies: its metadata, its clients,
// and the checks of their requests. Codes and tokens belong to pairings, which the relay keeps.
package oauth

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"webmcpd/policy/web"
	"webmcpd/proxy/api/inbound"
	"webmcpd/proxy/mcp/relay"
)

// The endpoints. ResourcePath is the issuer's path too, so that the metadata has
// addresses of its own under /.well-known, and the site keeps those of its origin.
const (
	ResourcePath  = "/_webmcpd/mcp"
	AuthorizePath = "/_webmcpd/connect"
	RegisterPath  = ResourcePath + "/register"
	TokenPath     = ResourcePath + "/token"
	RevokePath    = ResourcePath + "/revoke"

	ResourceMetadataPath = "/.well-known/oauth-protected-resource" + ResourcePath
	ServerMetadataPath   = "/.well-known/oauth-authorization-server" + ResourcePath
)

// maxBody bounds a request's body and a client's document.
const maxBody = 32 << 10

// Server is the authorization server of one site, as one request sees it.
type Server struct {
	Relay *relay.Relay
	// Site is the relay's name for the site, and Title a person's.
	Site, Title string
	Origin      web.Origin
	// Documents is nil if clients' metadata documents are not fetched.
	Documents *Documents
}

// Error is a refusal in OAuth's terms.
type Error struct {
	Code        string `json:"error"`
	Description string `json:"error_description"`
}

func (e *Error) Error() string { return e.Description }

func (s Server) resource() string { return s.Origin.String() + ResourcePath }

// checkResource accepts no resource at all, since the clients of earlier revisions send none.
func (s Server) checkResource(params url.Values) *Error {
	for _, resource := range params["resource"] {
		address, err := url.Parse(resource)
		if err != nil || web.OriginOf(address) != s.Origin || !isResourcePath(address) {
			return &Error{"invalid_target", "Tokens from here are only for " + s.resource() + "."}
		}
	}
	return nil
}

func isResourcePath(address *url.URL) bool {
	path := strings.TrimSuffix(address.Path, "/")
	return address.Fragment == "" && (path == ResourcePath || path == "")
}

// checkRepeats refuses a parameter that two readers could take differently.
func checkRepeats(params url.Values) *Error {
	for name, values := range params {
		if len(values) > 1 && name != "resource" {
			return &Error{"invalid_request", "A parameter is given more than once."}
		}
	}
	return nil
}

// Challenge returns the WWW-Authenticate header that leads a client here.
func (s Server) Challenge(hadToken bool) string {
	challenge := `Bearer resource_metadata="` + s.Origin.String() + ResourceMetadataPath + `"`
	if hadToken {
		challenge += `, error="invalid_token"`
	}
	return challenge
}

// ServeResourceMetadata answers as RFC 9728 says.
func (s Server) ServeResourceMetadata(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Access-Control-Allow-Origin", "*")
	inbound.WriteJSON(w, http.StatusOK, oauthex.ProtectedResourceMetadata{
		Resource:               s.resource(),
		ResourceName:           s.Title,
		AuthorizationServers:   []string{s.resource()},
		BearerMethodsSupported: []string{"header"},
	})
}

// ServeServerMetadata answers as RFC 8414 says.
func (s Server) ServeServerMetadata(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Access-Control-Allow-Origin", "*")
	origin := s.Origin.String()
	inbound.WriteJSON(w, http.StatusOK, map[string]any{
		"issuer":                                         s.resource(),
		"authorization_endpoint":                         origin + AuthorizePath,
		"token_endpoint":                                 origin + TokenPath,
		"registration_endpoint":                          origin + RegisterPath,
		"revocation_endpoint":                            origin + RevokePath,
		"response_types_supported":                       []string{"code"},
		"response_modes_supported":                       []string{"query"},
		"grant_types_supported":                          grantTypes,
		"code_challenge_methods_supported":               []string{"S256"},
		"token_endpoint_auth_methods_supported":          []string{"none"},
		"revocation_endpoint_auth_methods_supported":     []string{"none"},
		"client_id_metadata_document_supported":          s.Documents != nil,
		"authorization_response_iss_parameter_supported": true,
	})
}

var grantTypes = []string{"authorization_code", "refresh_token"}
