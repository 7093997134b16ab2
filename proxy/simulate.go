package proxy

import "net/http"

// stopSimulated answers a request that must not reach the site under --simulate, and reports whether it did.
func (x *exchange) stopSimulated() bool {
	r := x.request
	if r.Header.Get("Upgrade") == "" && (r.Method == http.MethodGet || r.Method == http.MethodHead || r.Method == http.MethodOptions) {
		return false
	}
	failure{http.StatusForbidden, "This is a simulation", "Nothing was sent."}.write(x.writer)
	return true
}
