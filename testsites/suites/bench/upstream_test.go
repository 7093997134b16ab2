//go:build bench

package bench

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
)

const hugeBody = 1 << 30

// site serves the pages, and bodies that no proxy changes.
type site struct {
	*httptest.Server
	pages []livePage
}

func startSite(t *testing.T) *site {
	mux := http.NewServeMux()
	s := &site{Server: httptest.NewServer(mux)}
	t.Cleanup(s.Close)
	for _, page := range realPages(t) {
		s.pages = append(s.pages, newLivePage(page, s.URL[strings.LastIndex(s.URL, ":")+1:]))
	}
	send := func(w http.ResponseWriter, contentType string, body []byte) {
		w.Header().Set("Content-Type", contentType)
		w.Header().Set("Content-Length", strconv.Itoa(len(body)))
		w.Write(body)
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		// The applications' paths overlap, so a cookie says which page is meant.
		var index, visit int
		var novel novelty
		cookie := strings.ReplaceAll(r.Header.Get("Cookie"), "-", " ")
		if _, err := fmt.Sscanf(cookie, "page=%d %d %s", &index, &visit, &novel); err != nil {
			send(w, "text/css", nil) // webmcpd asks for the pages' stylesheets
			return
		}
		w.Header().Set("Cache-Control", "no-cache, must-revalidate")
		send(w, "text/html; charset=utf-8", s.pages[index].render(visit, novel))
	})
	noise := make([]byte, 1<<20)
	rand.NewChaCha8([32]byte{}).Read(noise)
	mux.HandleFunc("/1k.png", func(w http.ResponseWriter, _ *http.Request) { send(w, "image/png", noise[:1<<10]) })
	mux.HandleFunc("/1m.png", func(w http.ResponseWriter, _ *http.Request) { send(w, "image/png", noise) })
	mux.HandleFunc("/huge", func(w http.ResponseWriter, r *http.Request) {
		received, _ := io.Copy(io.Discard, r.Body)
		if r.Method == http.MethodPost {
			w.Header().Set("Received", strconv.FormatInt(received, 10))
			return
		}
		w.Header().Set("Content-Type", r.URL.Query().Get("type"))
		io.WriteString(w, "<!doctype html><body>")
		io.Copy(w, filler(hugeBody))
	})
	return s
}

// filler returns that many bytes of paragraphs.
func filler(size int64) io.Reader {
	return io.LimitReader(&cycle{text: bytes.Repeat([]byte("<p>Some words, and then a few more words.</p>\n"), 1000)}, size)
}

type cycle struct {
	text []byte
	at   int
}

func (c *cycle) Read(p []byte) (int, error) {
	n := copy(p, c.text[c.at:])
	c.at = (c.at + n) % len(c.text)
	return n, nil
}
