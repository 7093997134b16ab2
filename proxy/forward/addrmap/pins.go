package addrmap

import (
	"bytes"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"html"
	"io"
	"regexp"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"
)

const (
	maxPins   = 20_000
	pinPrefix = len("sha384-")
	// pinLength is how much of "sha384-<base64>" is kept: enough to tell files apart.
	pinLength = pinPrefix + 16
	// longestPin is the most that those characters take up when escaped.
	longestPin = 128
)

// Pins remembers the hashes that a site has published, in integrity attributes,
// policies, import maps or loaders. Mapping a file that has one of those hashes
// would make the browser refuse it, and its request does not say so.
type Pins struct {
	seen *lru.Cache[string, struct{}]
}

// NewPins returns an empty set of bounded size, safe for concurrent use.
func NewPins() *Pins {
	seen, _ := lru.New[string, struct{}](maxPins) // fails only for a size below one
	return &Pins{seen: seen}
}

var (
	pinPattern  = regexp.MustCompile(`^sha(?:256|384|512)-[\w+/\\&#;-]{16,}`)
	pinSpelling = strings.NewReplacer(`\u002B`, "+", `\u002b`, "+", `\`, "", "_", "/", "-", "+")
)

// pinEnds end "sha256-", "sha384-" and "sha512-". They are searched for since their first bytes are rare in text.
var pinEnds = [...][]byte{[]byte("56-"), []byte("84-"), []byte("512-")}

// Learn remembers each hash that text mentions.
func (p *Pins) Learn(text []byte) {
	for _, end := range pinEnds {
		for at := 0; ; {
			found := bytes.Index(text[at:], end)
			if found < 0 {
				break
			}
			at += found + len(end)
			if at >= pinPrefix && text[at-pinPrefix] == 's' {
				p.learn(text[at-pinPrefix:])
			}
		}
	}
}

func (p *Pins) learn(text []byte) {
	escaped := string(pinPattern.Find(text[:min(len(text), longestPin)]))
	if escaped == "" {
		return
	}
	pin := escaped[:pinPrefix] + pinSpelling.Replace(html.UnescapeString(escaped[pinPrefix:]))
	if len(pin) >= pinLength {
		p.seen.Add(pin[:pinLength], struct{}{})
	}
}

// Any reports whether the site has mentioned a hash at all.
func (p *Pins) Any() bool { return p.seen.Len() > 0 }

// Holds reports whether a file's hash has been mentioned.
func (p *Pins) Holds(file []byte) bool {
	if !p.Any() {
		return false
	}
	sum256 := sha256.Sum256(file)
	sum384 := sha512.Sum384(file)
	sum512 := sha512.Sum512(file)
	for name, sum := range map[string][]byte{"sha256-": sum256[:], "sha384-": sum384[:], "sha512-": sum512[:]} {
		if _, ok := p.seen.Get((name + base64.StdEncoding.EncodeToString(sum))[:pinLength]); ok {
			return true
		}
	}
	return false
}

// Watch returns a reader that learns from what it reads from src, before its caller can pass that on.
func (p *Pins) Watch(src io.Reader) io.Reader { return io.TeeReader(src, &pinWatcher{pins: p}) }

type pinWatcher struct {
	pins *Pins
	// seam is the end of the text so far, where a hash may have been cut in two.
	seam []byte
}

func (w *pinWatcher) Write(text []byte) (int, error) {
	w.seam = append(w.seam, text[:min(len(text), longestPin)]...)
	w.pins.Learn(w.seam)
	last := w.seam
	if len(text) > longestPin {
		w.pins.Learn(text)
		last = text
	}
	w.seam = append(w.seam[:0], last[max(0, len(last)-longestPin):]...)
	return len(text), nil
}
