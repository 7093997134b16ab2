// Package inbound holds the checks that requests to our own endpoints pass:
// where they come from, how often, and how large they are. It also writes their common replies.
package inbound

import (
	"bytes"
	"io"
	"log/slog"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"webmcpd/proxy/api/health"
	"webmcpd/synth/result"
)

// uploadTime is how long a body may take to arrive.
const uploadTime = time.Minute

// IsForeign reports whether a page of an origin other than these made the request. The browser's
// own word counts first, since a front proxy that ends TLS may make our own Origin look foreign.
func IsForeign(r *http.Request, own ...string) bool {
	if site := r.Header.Get("Sec-Fetch-Site"); site != "" {
		return site != "same-origin" && site != "none"
	}
	origin := r.Header.Get("Origin")
	return origin != "" && !slices.Contains(own, origin)
}

// ReadBody returns a request's body if it arrives in time. Past limit bytes, the error is an *http.MaxBytesError.
func ReadBody(w http.ResponseWriter, r *http.Request, limit int64) ([]byte, error) {
	client := http.NewResponseController(w)
	_ = client.SetReadDeadline(time.Now().Add(uploadTime)) // not every writer has deadlines
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
	if err == nil {
		_ = client.SetReadDeadline(time.Time{})
	}
	return body, err
}

// PutBack returns a body that begins again with what was taken from it.
func PutBack(taken []byte, rest io.ReadCloser) io.ReadCloser {
	return struct {
		io.Reader
		io.Closer
	}{io.MultiReader(bytes.NewReader(taken), rest), rest}
}

// WriteJSON answers a request with a value.
func WriteJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(result.JSON(value)) // it fails only if the client has gone
}

// TooOften answers a request that is past a limit.
func TooOften(w http.ResponseWriter, message string) {
	NoteRefusal(message)
	w.Header().Set("Retry-After", "1")
	http.Error(w, message, http.StatusTooManyRequests)
}

var refusalLog = rate.Sometimes{Interval: 10 * time.Second}

// NoteRefusal counts a request that was refused at a limit. A flood of them gets one line of the log in ten seconds.
func NoteRefusal(reason string) {
	health.Report(health.Limit, "", reason)
	refusalLog.Do(func() {
		slog.Warn("a request was refused at a limit", "reason", reason, "total", health.Total(health.Limit))
	})
}

// IsLoopbackName reports whether a lower-case host name always means this machine to a browser.
func IsLoopbackName(name string) bool {
	address, err := netip.ParseAddr(name)
	return err == nil && address.IsLoopback() || name == "localhost" || strings.HasSuffix(name, ".localhost")
}
