package forward

import (
	"net/http"
	"strings"
	"sync/atomic"
)

// schemeClues is what a plain HTTP site behind an HTTPS address has shown of its idea of the scheme.
//
// Some sites believe X-Forwarded-Proto, and some ignore it. Both kinds may refuse a form whose
// Origin has another scheme than the one that they believe in, so the two headers must agree.
type schemeClues struct {
	// believesHTTPS is set once the site has sent HSTS, or redirected to its own address under HTTPS.
	believesHTTPS atomic.Bool
	// securesCookies is set once it has sent a Secure cookie. It may set none for a request that is said to be plain.
	securesCookies atomic.Bool
}

func (r *Request) endsTLS() bool {
	return r.Mapping != nil && r.Public.Scheme == "https" && r.site.own.Scheme == "http"
}

// learnScheme reads a response's headers before they are mapped.
func (r *Request) learnScheme(res *http.Response) {
	if !r.endsTLS() {
		return
	}
	target, err := res.Location()
	redirectsToHTTPS := err == nil && target.Scheme == "https" && strings.EqualFold(target.Host, r.site.own.Authority())
	if redirectsToHTTPS || res.Header["Strict-Transport-Security"] != nil {
		r.site.scheme.believesHTTPS.Store(true)
	}
	for _, cookie := range res.Cookies() {
		r.site.scheme.securesCookies.CompareAndSwap(false, cookie.Secure)
	}
}

// alignScheme makes the mapped headers of a request from the site's own pages name one scheme.
func (r *Request) alignScheme(out http.Header) {
	switch {
	case !r.endsTLS() || r.Header.Get("Origin") != r.Public.String():
	case r.site.scheme.believesHTTPS.Load():
		for _, name := range []string{"Origin", "Referer"} {
			if rest, isOwn := strings.CutPrefix(out.Get(name), r.site.own.String()); isOwn {
				out.Set(name, "https://"+r.site.own.Authority()+rest)
			}
		}
	// A visitor without a cookie has no session to protect, and may be about to get the site's first Secure one.
	case out["Cookie"] != nil && !r.site.scheme.securesCookies.Load():
		out.Set("X-Forwarded-Proto", "http")
	}
}
