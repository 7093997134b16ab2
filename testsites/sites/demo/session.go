package demo

import (
	"crypto/rand"
	"net/http"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
)

const (
	sessionCookie = "shop_session"
	maxSessions   = 2000
)

// session is all that the shop knows about one visitor.
type session struct {
	mu sync.Mutex
	// Token is sent back with every change, against cross-site requests.
	Token    string
	Flash    string
	LoggedIn bool
	Cart     cart
	Orders   []*order // newest first
}

// sessions forgets the longest-idle visitor when it is full.
type sessions struct{ byID *lru.Cache[string, *session] }

func newSessions() *sessions {
	byID, _ := lru.New[string, *session](maxSessions) // fails only for a size below one
	return &sessions{byID}
}

func (s *sessions) of(w http.ResponseWriter, r *http.Request) *session {
	if cookie, err := r.Cookie(sessionCookie); err == nil {
		if known, ok := s.byID.Get(cookie.Value); ok {
			return known
		}
	}
	id, fresh := rand.Text(), &session{Token: rand.Text(), Orders: earlierOrders()}
	s.byID.Add(id, fresh)
	http.SetCookie(w, &http.Cookie{Name: sessionCookie, Value: id, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode})
	return fresh
}
