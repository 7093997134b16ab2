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
	maxHashes  = 20_000
	hashPrefix = len("sha384-")
	// hashLength is how much of "sha384-<base64>" is kept: enough to tell files apart.
	hashLength = hashPrefix + 16
	// longestHash is the most that those characters take up when escaped.
	longestHash = 128
)

// Hashes remembers the hashes that a site has published, in integrity attributes,
// policies, import maps or loaders. Mapping a file that has one of those hashes
// would make the browser refuse it, and its request does not say so.
type Hashes struct {
	seen *lru.Cache[string, struct{}]
}

// NewHashes returns an empty set of bounded size, safe for concurrent use.
func NewHashes() *Hashes {
	seen, _ := lru.New[string, struct{}](maxHashes) // fails only for a size below one
	return &Hashes{seen: seen}
}

var (
	hashPattern  = regexp.MustCompile(`^sha(?:256|384|512)-[\w+/\\&#;-]{16,}`)
	hashSpelling = strings.NewReplacer(`\u002B`, "+", `\u002b`, "+", `\`, "", "_", "/", "-", "+")
)

// Learn remembers each hash that text mentions. It searches for a digit of "sha256", "sha384" or "sha512", since digits are rare in text.
func (h *Hashes) Learn(text []byte) {
	for _, digit := range []byte("58") {
		for at := 0; ; at++ {
			found := bytes.IndexByte(text[at:], digit)
			if found < 0 {
				break
			}
			at += found
			for start := max(0, at-len("sha2")); start <= at-len("sha"); start++ {
				if string(text[start:start+len("sha")]) == "sha" {
					h.learn(text[start:])
				}
			}
		}
	}
}

func (h *Hashes) learn(text []byte) {
	escaped := string(hashPattern.Find(text[:min(len(text), longestHash)]))
	if escaped == "" {
		return
	}
	hash := escaped[:hashPrefix] + hashSpelling.Replace(html.UnescapeString(escaped[hashPrefix:]))
	if len(hash) >= hashLength {
		h.seen.Add(hash[:hashLength], struct{}{})
	}
}

// Any reports whether the site has mentioned a hash at all.
func (h *Hashes) Any() bool { return h.seen.Len() > 0 }

// Holds reports whether a file's hash has been mentioned.
func (h *Hashes) Holds(file []byte) bool {
	if !h.Any() {
		return false
	}
	sum256 := sha256.Sum256(file)
	sum384 := sha512.Sum384(file)
	sum512 := sha512.Sum512(file)
	for name, sum := range map[string][]byte{"sha256-": sum256[:], "sha384-": sum384[:], "sha512-": sum512[:]} {
		if _, ok := h.seen.Get((name + base64.StdEncoding.EncodeToString(sum))[:hashLength]); ok {
			return true
		}
	}
	return false
}

// Watch returns a reader that learns from what it reads from src, before its caller can pass that on.
func (h *Hashes) Watch(src io.Reader) io.Reader { return io.TeeReader(src, &hashWatcher{hashes: h}) }

type hashWatcher struct {
	hashes *Hashes
	// seam is the end of the text so far, where a hash may have been cut in two.
	seam []byte
}

func (w *hashWatcher) Write(text []byte) (int, error) {
	w.seam = append(w.seam, text[:min(len(text), longestHash)]...)
	w.hashes.Learn(w.seam)
	last := w.seam
	if len(text) > longestHash {
		w.hashes.Learn(text)
		last = text
	}
	w.seam = append(w.seam[:0], last[max(0, len(last)-longestHash):]...)
	return len(text), nil
}
