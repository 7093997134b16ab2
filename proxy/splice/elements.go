package splice

import (
	"bytes"
	"strings"

	"golang.org/x/net/html"
)

// Boot describes the element that loads the boot script.
type Boot struct {
	Src string
	// Nonce may be empty.
	Nonce string
	// Watch asks the script to watch every node while the page is parsed.
	Watch bool
	XML   bool
}

// Tag returns the element.
func (b Boot) Tag() string {
	tag := `<script src="` + html.EscapeString(b.Src) + `"`
	if b.Nonce != "" {
		tag += ` nonce="` + html.EscapeString(b.Nonce) + `"`
	}
	if b.Watch {
		tag += ` data-watch=""`
	}
	if b.XML {
		return tag + ` data-webmcpd=""></script>`
	}
	return tag + ` data-webmcpd></script>`
}

// NeedsWatching reports whether a page may have a declarative form or a password field. The browser
// would offer the one to agents, and a script could replace the other, before the page is parsed.
func NeedsWatching(page []byte) bool {
	return hasWord(page, "toolname", 'm') || hasWord(page, "password", 'w')
}

// hasWord finds a lower-case word in any letter case, by searching for its rarest letter.
func hasWord(text []byte, word string, rarest byte) bool {
	before := strings.IndexByte(word, rarest)
	for _, letter := range [...]byte{rarest, rarest - 'a' + 'A'} {
		for start := 0; start+len(word) <= len(text); start++ {
			found := bytes.IndexByte(text[start+before:], letter)
			if start += found; found < 0 || start+len(word) > len(text) {
				break
			}
			if text[start]|0x20 == word[0] && strings.EqualFold(string(text[start:start+len(word)]), word) {
				return true
			}
		}
	}
	return false
}

// ManifestTag returns the element that carries a manifest, which must be ASCII JSON without "<".
func ManifestTag(manifest []byte) []byte {
	return bytes.Join([][]byte{[]byte(manifestStart), manifest, []byte("</script>")}, nil)
}

const manifestStart = `<script type="application/json" data-webmcpd>`
