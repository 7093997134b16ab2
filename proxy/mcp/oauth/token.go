package oauth

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"time"

	"golang.org/x/oauth2"

	"webmcpd/policy"
	"webmcpd/proxy/api/inbound"
	"webmcpd/proxy/mcp/relay"
)

var verifierPattern = regexp.MustCompile(`^[\w.~-]{43,128}$`)

// ServeToken exchanges a code or a refresh token. It returns an error, and answers nothing, if the store fails.
func (s Server) ServeToken(w http.ResponseWriter, r *http.Request) error {
	params, refusal := readForm(w, r)
	if refusal != nil {
		return refuse(w, refusal)
	}
	tokens, err := s.exchange(r.Context(), params)
	if err != nil {
		return refuse(w, err)
	}
	inbound.WriteJSON(w, http.StatusOK, map[string]any{
		"token_type":    "Bearer",
		"access_token":  tokens.Access,
		"refresh_token": tokens.Refresh,
		"expires_in":    int(time.Until(tokens.Expires).Round(time.Second).Seconds()),
	})
	return nil
}

func (s Server) exchange(ctx context.Context, params url.Values) (relay.Tokens, error) {
	if refusal := s.checkTokenRequest(params); refusal != nil {
		return relay.Tokens{}, refusal
	}
	if params.Get("grant_type") == "refresh_token" {
		return s.Relay.Refresh(ctx, s.Site, params.Get("refresh_token"), params.Get("client_id"))
	}
	return s.Relay.Redeem(ctx, s.Site, params.Get("code"), relay.Consent{
		ClientID:    params.Get("client_id"),
		RedirectURI: params.Get("redirect_uri"),
		Challenge:   oauth2.S256ChallengeFromVerifier(params.Get("code_verifier")),
	})
}

func (s Server) checkTokenRequest(params url.Values) *Error {
	switch params.Get("grant_type") {
	case "authorization_code":
		if params.Get("code") == "" || params.Get("code_verifier") == "" {
			return &Error{"invalid_request", "Send the code and its code_verifier."}
		}
		if !verifierPattern.MatchString(params.Get("code_verifier")) {
			return &Error{"invalid_grant", "The code_verifier must have 43 to 128 unreserved characters."}
		}
	case "refresh_token":
		if params.Get("refresh_token") == "" {
			return &Error{"invalid_request", "Send the refresh_token."}
		}
	case "":
		return &Error{"invalid_request", "Send a form with a grant_type."}
	default:
		return &Error{"unsupported_grant_type", "The grant_type must be authorization_code or refresh_token."}
	}
	// A client registers anew when it hears this.
	if id := params.Get("client_id"); !isDocumentID(id) {
		if _, refusal := registeredClient(id); refusal != nil {
			return refusal
		}
	}
	return s.checkResource(params)
}

// ServeRevocation answers as RFC 7009 says, and ends the token's whole pairing. Errors are as for ServeToken.
func (s Server) ServeRevocation(w http.ResponseWriter, r *http.Request) error {
	params, refusal := readForm(w, r)
	if refusal != nil {
		return refuse(w, refusal)
	}
	if params.Get("token") == "" {
		return refuse(w, &Error{"invalid_request", "Send the token."})
	}
	err := s.Relay.Revoke(r.Context(), s.Site, params.Get("token"))
	if errors.Is(err, relay.ErrNotPaired) {
		return nil
	}
	return err
}

func readForm(w http.ResponseWriter, r *http.Request) (url.Values, *Error) {
	body, err := inbound.ReadBody(w, r, maxBody)
	if err != nil {
		return nil, &Error{"invalid_request", "Send a form of at most 32 KB."}
	}
	params := policy.ParseParams(string(body))
	// Some libraries name the client there, even if it has no secret.
	if user, _, ok := r.BasicAuth(); ok && params != nil && !params.Has("client_id") {
		id, _ := url.QueryUnescape(user) // a malformed one is no client's
		params.Set("client_id", id)
	}
	return params, checkRepeats(params)
}

// refuse answers with an error that is the client's doing, and returns any other.
func refuse(w http.ResponseWriter, err error) error {
	refusal, isRefusal := errors.AsType[*Error](err)
	switch {
	case isRefusal:
	case errors.Is(err, relay.ErrReused):
		refusal = &Error{"invalid_grant", "This code or refresh token has been used before, so the connection has ended."}
	case errors.Is(err, relay.ErrNotPaired):
		refusal = &Error{"invalid_grant", "The grant is wrong, has expired or was revoked, or belongs to another client, redirect_uri or code_verifier."}
	default:
		return err
	}
	inbound.WriteJSON(w, http.StatusBadRequest, refusal)
	return nil
}
