//go:build bench

package bench

import (
	"bytes"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// tokenPattern finds nonces, CSRF tokens, request ids and times. It takes a few constant hashes with them.
var tokenPattern = regexp.MustCompile(`\b(?:[0-9a-f]{10,}|\d{4,6}:\d{4,6})\b`)

// livePage is a captured page whose tokens are drawn anew for each response.
type livePage struct {
	body []byte
	// tokens has the places of each distinct token, so that its repeats stay alike.
	tokens [][][]int
	// formStarts are the ends of the forms' opening tags.
	formStarts [][]int
}

var formStart = regexp.MustCompile(`(?i)<form[^>]*>`)

func newLivePage(page captured, port string) livePage {
	live := livePage{body: []byte(strings.ReplaceAll(page.Body, ownPort, port))}
	places := map[string][][]int{}
	for _, at := range tokenPattern.FindAllIndex(live.body, -1) {
		if token, before := string(live.body[at[0]:at[1]]), live.body[at[0]-1]; before != '.' && before != '/' { // not a fraction or a file's name
			places[token] = append(places[token], at)
		}
	}
	for _, all := range places {
		live.tokens = append(live.tokens, all)
	}
	live.formStarts = formStart.FindAllIndex(live.body, 1)
	return live
}

// novelty is what a response has that no other had.
type novelty string

const (
	newTokens novelty = "tokens"
	// newContent is a page that never comes twice, around forms that are known.
	newContent novelty = "content"
	newForm    novelty = "form"
)

// render gives each token a new value of its kind, and the page whatever else is to be new.
func (p livePage) render(novel novelty) []byte {
	body := bytes.Clone(p.body)
	for _, places := range p.tokens {
		token, alphabet := body[places[0][0]:places[0][1]], "0123456789abcdef"
		if !bytes.ContainsAny(token, "abcdef") {
			alphabet = alphabet[:10]
		}
		for i, c := range token {
			if c != ':' {
				token[i] = alphabet[rand.N(len(alphabet))]
			}
		}
		for _, at := range places[1:] {
			copy(body[at[0]:], token)
		}
	}
	if novel == newContent {
		// Punctuation, since a page that differs only in its words counts as the same.
		noise := strings.Map(func(digit rune) rune { return rune(",;!?()[]{}"[digit-'0']) }, strconv.Itoa(rand.Int()))
		return append(body, "<!-- "+noise+" -->"...)
	}
	if novel == newForm && p.formStarts != nil {
		at := p.formStarts[0][1]
		return bytes.Join([][]byte{body[:at], []byte("<p>Visit " + strconv.Itoa(rand.Int()) + "</p>"), body[at:]}, nil)
	}
	return body
}

const hugeBody = 1 << 30

// site serves the pages under /N/, and bodies that no proxy changes.
type site struct {
	*httptest.Server
	// targets are the pages' paths and queries.
	targets      []string
	averageBytes int
}

func startSite(t testing.TB) *site {
	mux := http.NewServeMux()
	s := &site{Server: httptest.NewServer(mux)}
	t.Cleanup(s.Close)
	pages := realPages(t)
	live := make([]livePage, len(pages))
	for i, page := range pages {
		live[i] = newLivePage(page, s.URL[strings.LastIndex(s.URL, ":")+1:])
		s.targets, s.averageBytes = append(s.targets, page.Target), s.averageBytes+len(live[i].body)/len(pages)
	}
	send := func(w http.ResponseWriter, contentType string, body []byte) {
		w.Header().Set("Content-Type", contentType)
		w.Header().Set("Content-Length", strconv.Itoa(len(body)))
		w.Write(body)
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		// The applications' paths overlap, so a cookie says which page is meant.
		cookie, _ := r.Cookie("page")
		number, novel, _ := strings.Cut(cookie.Value, "-")
		i, _ := strconv.Atoi(number)
		w.Header().Set("Cache-Control", "no-cache, must-revalidate")
		send(w, "text/html; charset=utf-8", live[i].render(novelty(novel)))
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
