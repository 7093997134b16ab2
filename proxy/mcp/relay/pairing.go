// Package relay carries tool calls from an MCP client to the tab that it is paired with.
//
// All that is known of a pairing is one record in a store, which the client's side and
// the tab's side change by compare-and-swap and watch for changes. So either side may be
// served by any replica, and may move to another at any moment. A call is given to one
// page only, and that page runs each call once: nothing is ever repeated.
package relay

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"webmcpd/proxy/mcp/store"
	"webmcpd/synth/result"
)

// Why a request may fail. Any other error means that the store could not be reached.
var (
	ErrNotPaired = errors.New("the token is wrong, has expired or was revoked")
	// errUncertain wraps the failure of a change that may have been stored all the same.
	errUncertain = errors.New("the store did not confirm a change")
)

const (
	idLength = 12
	// gracePeriod is how long an ended pairing is kept, for the calls that are still to hear of it.
	gracePeriod = 30 * time.Second
)

// record is what is stored of a pairing.
type record struct {
	// A pairing has either a pasted token or a grant.
	TokenHash  string    `json:"tokenHash"`
	Grant      *grant    `json:"grant,omitempty"`
	SecretHash string    `json:"secretHash"`
	Expires    time.Time `json:"expires"`
	// Sender is the page that is driven. Its Tab is "" until a page of the site has attached.
	Sender
	Arrived  time.Time `json:"arrived"`
	LastSeen time.Time `json:"heard"`
	// Left is when the page was last lost, and zero while it is there.
	Left time.Time `json:"left,omitzero"`
	// Poll tells the latest wait for work from earlier ones, which then end.
	Poll         string          `json:"poll"`
	Tools        json.RawMessage `json:"tools,omitempty"`
	ToolsVersion int             `json:"toolsVersion"`
	Calls        []*call         `json:"calls,omitempty"`
}

func (r *record) hasEnded() bool { return !time.Now().Before(r.Expires) }

func (r *record) end() {
	if !r.hasEnded() {
		r.Expires = time.Now()
	}
}

// A Relay serves the pairings in one store.
type Relay struct {
	Store store.Store
	// Lifetime is how long a pairing lasts.
	Lifetime time.Duration
	Timeouts Timeouts
}

// A Pairing joins one client to one tab. It is only a handle: its record may have gone.
type Pairing struct {
	*Relay
	// ResumeURL is the address at which a person gives the pairing a tab again.
	ResumeURL string

	id, key string
}

// Credentials are made once and stored only as hashes.
type Credentials struct {
	// Token is the client's, and Secret the browser's. Neither does the other's job.
	Token   string    `json:"token,omitempty"`
	Secret  string    `json:"secret"`
	Expires time.Time `json:"expires"`
}

// TokenPrefix starts every token.
const TokenPrefix = "wmcp_"

// HasToken reports whether text holds what looks like a token or a code.
func HasToken(text string) bool {
	return strings.Contains(text, TokenPrefix) && tokenPattern.MatchString(text)
}

var tokenPattern = regexp.MustCompile(TokenPrefix + `[A-Z2-7]{16}`)

// localID is the id of the pairing of a client that needs no token.
const localID = "AAAAAAAAAAAA"

// Pair makes a pairing for a site, with a token that lasts as long.
func (r *Relay) Pair(ctx context.Context, site string) (Credentials, error) {
	p := r.newPairing(site)
	token := p.newToken()
	made, err := p.create(ctx, record{TokenHash: hash(token)}, r.Lifetime)
	made.Token = token
	return made, err
}

// PairLocal makes the pairing that Local returns, in place of any before it.
func (r *Relay) PairLocal(ctx context.Context, site string) (Credentials, error) {
	return r.Local(site).create(ctx, record{}, r.Lifetime)
}

// Local returns the pairing of a client that runs this process, and so needs no token.
func (r *Relay) Local(site string) Pairing { return r.pairing(site, localID) }

func (r *Relay) pairing(site, id string) Pairing {
	return Pairing{Relay: r, id: id, key: site + ":" + id}
}

func (r *Relay) newPairing(site string) Pairing { return r.pairing(site, rand.Text()[:idLength]) }

func (p Pairing) newToken() string { return TokenPrefix + p.id + rand.Text() }

// create stores a new record, and returns the browser's secret for it.
func (p Pairing) create(ctx context.Context, stored record, lifetime time.Duration) (Credentials, error) {
	now := time.Now()
	made := Credentials{Secret: "wtab_" + p.id + rand.Text(), Expires: now.Add(lifetime)}
	stored.SecretHash, stored.Expires = hash(made.Secret), made.Expires
	stored.LastSeen, stored.Left = now, now
	for {
		old, err := p.Store.Load(ctx, p.key)
		if err != nil {
			return Credentials{}, err
		}
		swapped, err := p.Store.Swap(ctx, p.key, old, string(result.JSON(stored)), lifetime+gracePeriod)
		if swapped || err != nil {
			return made, err
		}
	}
}

// ByToken returns the pairing that a client's token opens on this site.
func (r *Relay) ByToken(ctx context.Context, site, token string) (Pairing, error) {
	p, stored, err := r.find(ctx, site, token)
	if err == nil && (stored.hasEnded() || !stored.accepts(token)) {
		return Pairing{}, ErrNotPaired
	}
	return p, err
}

// BySecret returns the browser's side of the pairing that its secret opens on this site.
func (r *Relay) BySecret(ctx context.Context, site, secret string) (Tab, error) {
	p, stored, err := r.find(ctx, site, secret)
	if err == nil && !matches(secret, stored.SecretHash) {
		return Tab{}, ErrNotPaired
	}
	return Tab{p, hash(secret)}, err
}

var credentialPattern = regexp.MustCompile(`^w(?:mcp|tab)_([A-Z2-7]{12})[A-Z2-7]{26,64}$`)

// find returns the pairing that a credential names, without checking the credential.
func (r *Relay) find(ctx context.Context, site, credential string) (Pairing, *record, error) {
	parts := credentialPattern.FindStringSubmatch(credential)
	if parts == nil {
		return Pairing{}, nil, ErrNotPaired
	}
	p := r.pairing(site, parts[1])
	stored, _, err := p.load(ctx)
	return p, stored, err
}

func matches(credential, storedHash string) bool {
	return subtle.ConstantTimeCompare([]byte(hash(credential)), []byte(storedHash)) == 1
}

func hash(credential string) string {
	sum := sha256.Sum256([]byte(credential))
	return hex.EncodeToString(sum[:])
}

// ID tells the pairing from all others. It opens nothing.
func (p Pairing) ID() string { return p.key }

// Watch returns a channel that receives after the pairing may have changed, until stop is called.
func (p Pairing) Watch() (changed <-chan struct{}, stop func()) { return p.Store.Watch(p.key) }

// Listing is what a tab offers.
type Listing struct {
	// Tools holds the definitions from its latest page as JSON, or nil if there has been none.
	Tools json.RawMessage
	// Attached is set while the tab is there.
	Attached bool
}

// Listing returns what the tab offers now.
func (p Pairing) Listing(ctx context.Context) (Listing, error) {
	stored, _, err := p.load(ctx)
	if err != nil {
		return Listing{}, err
	}
	if stored.hasEnded() {
		return Listing{}, ErrNotPaired
	}
	return Listing{stored.Tools, !p.isGone(stored)}, nil
}

func (p Pairing) load(ctx context.Context) (stored *record, text string, err error) {
	text, err = p.Store.Load(ctx, p.key)
	if text == "" {
		return nil, "", cmp.Or(err, ErrNotPaired)
	}
	stored = new(record)
	return stored, text, json.Unmarshal([]byte(text), stored)
}

// update applies change to the record, again if somebody else got in between.
func (p Pairing) update(ctx context.Context, change func(*record) error) error {
	for {
		stored, old, err := p.load(ctx)
		if err != nil {
			return err
		}
		if err := change(stored); err != nil {
			return err
		}
		value := string(result.JSON(stored))
		if value == old {
			return nil
		}
		swapped, err := p.Store.Swap(ctx, p.key, old, value, time.Until(stored.Expires)+gracePeriod)
		switch {
		case swapped, errors.Is(err, store.ErrFull):
			return err
		case err != nil:
			return fmt.Errorf("%w: %w", errUncertain, err)
		}
	}
}
