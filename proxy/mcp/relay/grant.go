package relay

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"
)

// codeLifetime is how long a client has to collect its tokens after the person's consent.
const codeLifetime = 5 * time.Minute

// ErrReused is the error for a code or refresh token that has been used before. It may have been stolen, so its pairing has ended.
var ErrReused = errors.New("it has been used before, so the connection has ended")

// Consent is what a person has agreed to, and what the client must show again with its code.
type Consent struct {
	ClientID    string `json:"client"`
	RedirectURI string `json:"redirect"`
	// Challenge is PKCE's.
	Challenge string `json:"challenge"`
}

// A grant is the part of a record that an OAuth client has in place of a pasted token.
type grant struct {
	Consent
	CodeHash string `json:"code"`
	// All of a grant's refresh tokens start alike, so a used one is known without keeping it.
	// FamilyHash is the hash of that start, and "" until the code has been used.
	FamilyHash  string `json:"family,omitempty"`
	RefreshHash string `json:"refresh,omitempty"`
	// Access has the latest token, and the one before it for the requests that are under way.
	Access []accessToken `json:"access,omitempty"`
}

type accessToken struct {
	Hash    string    `json:"hash"`
	Expires time.Time `json:"expires"`
}

// Tokens are what a code or a refresh token is exchanged for.
type Tokens struct {
	Access, Refresh string
	// Expires is the end of Access.
	Expires time.Time
}

// Authorize makes a pairing whose credentials have a code in place of a token. It ends soon unless the code is used.
func (r *Relay) Authorize(ctx context.Context, site string, consent Consent) (made Credentials, code string, err error) {
	p := r.newPairing(site)
	code = p.newToken()
	made, err = p.create(ctx, record{Grant: &grant{Consent: consent, CodeHash: hash(code)}}, min(codeLifetime, r.Lifetime))
	made.Expires = time.Now().Add(r.Lifetime)
	return made, code, err
}

// Redeem exchanges a code for tokens, once.
func (r *Relay) Redeem(ctx context.Context, site, code string, shown Consent) (Tokens, error) {
	return r.exchange(ctx, site, code, func(p Pairing, stored *record) (string, error) {
		switch {
		case !matches(code, stored.Grant.CodeHash) || shown != stored.Grant.Consent:
			return "", ErrNotPaired
		case stored.Grant.FamilyHash != "":
			return "", ErrReused
		}
		stored.Expires = time.Now().Add(r.Lifetime)
		return p.newToken(), nil
	})
}

// Refresh exchanges a refresh token for new tokens, once.
func (r *Relay) Refresh(ctx context.Context, site, token, clientID string) (Tokens, error) {
	return r.exchange(ctx, site, token, func(_ Pairing, stored *record) (string, error) {
		family := familyOf(token)
		switch {
		case !matches(family, stored.Grant.FamilyHash) || clientID != stored.Grant.ClientID:
			return "", ErrNotPaired
		case !matches(token, stored.Grant.RefreshHash):
			return "", ErrReused
		}
		return family, nil
	})
}

func familyOf(refreshToken string) string {
	family, _, _ := strings.Cut(refreshToken, ".")
	return family
}

// exchange gives new tokens if check accepts the credential. check returns their family.
func (r *Relay) exchange(ctx context.Context, site, credential string, check func(Pairing, *record) (string, error)) (Tokens, error) {
	p, _, err := r.find(ctx, site, familyOf(credential))
	if err != nil {
		return Tokens{}, err
	}
	var tokens Tokens
	var refusal error
	err = p.update(ctx, func(stored *record) error {
		if stored.Grant == nil || stored.hasEnded() {
			return ErrNotPaired
		}
		var family string
		family, refusal = check(p, stored)
		switch {
		case errors.Is(refusal, ErrReused):
			stored.end()
		case refusal == nil:
			tokens = p.issue(stored, family)
		}
		return nil
	})
	if err != nil || refusal != nil {
		return Tokens{}, errors.Join(err, refusal)
	}
	return tokens, nil
}

func (p Pairing) issue(stored *record, family string) Tokens {
	lifetime := min(p.Timeouts.AccessToken, time.Until(stored.Expires))
	tokens := Tokens{Access: p.newToken(), Refresh: family + "." + rand.Text(), Expires: time.Now().Add(lifetime)}
	g := stored.Grant
	g.FamilyHash, g.RefreshHash = hash(family), hash(tokens.Refresh)
	g.Access = append([]accessToken{{hash(tokens.Access), tokens.Expires}}, g.Access[:min(len(g.Access), 1)]...)
	return tokens
}

// accepts reports whether a token may call tools.
func (r *record) accepts(token string) bool {
	if r.Grant == nil {
		return matches(token, r.TokenHash)
	}
	return slices.ContainsFunc(r.Grant.Access, func(access accessToken) bool {
		return matches(token, access.Hash) && time.Now().Before(access.Expires)
	})
}

// Revoke ends the pairing of an access token, a refresh token or a pasted one.
func (r *Relay) Revoke(ctx context.Context, site, token string) error {
	p, _, err := r.find(ctx, site, familyOf(token))
	if err != nil {
		return err
	}
	return p.update(ctx, func(stored *record) error {
		isRefreshToken := stored.Grant != nil && matches(familyOf(token), stored.Grant.FamilyHash)
		if isRefreshToken || stored.accepts(token) {
			stored.end()
		}
		return nil
	})
}
