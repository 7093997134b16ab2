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
	maxPins = 20_000
	// pinLength is how much of "sha384-<base64>" is kept: enough to tell files apart.
	pinLength = len("sha384-") + 16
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

// Learn remembers each hash that text mentions.
func (p *Pins) Learn(text []byte) {
	for {
		at := bytes.Index(text, []byte("sha"))
		if at < 0 {
			return
		}
		if text = text[at:]; len(text) >= pinLength && isDigit(text[3]) {
			if pin := string(pinPattern.Find(text[:min(len(text), longestPin)])); pin != "" {
				if pin = pin[:7] + pinSpelling.Replace(html.UnescapeString(pin[7:])); len(pin) >= pinLength {
					p.seen.Add(pin[:pinLength], struct{}{})
				}
			}
		}
		text = text[3:]
	}
}

// Holds reports whether a file's hash has been mentioned.
func (p *Pins) Holds(file []byte) bool {
	if p.seen.Len() == 0 {
		return false
	}
	sum256, sum384, sum512 := sha256.Sum256(file), sha512.Sum384(file), sha512.Sum512(file)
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
