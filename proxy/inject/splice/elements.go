package splice

import (
	"bytes"
	"strings"

	"webmcpd/proxy/inject/stencil"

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

// NonceHole returns where in the element the nonce stands, without its padding. It is the zero Hole if there is none.
func (b Boot) NonceHole() stencil.Hole {
	word := html.EscapeString(strings.TrimRight(b.Nonce, "="))
	if word == "" {
		return stencil.Hole{}
	}
	start := len(`<script src="" nonce="`) + len(html.EscapeString(b.Src))
	return stencil.Hole{Start: start, End: start + len(word)}
}

// ManifestTag returns the element that carries a manifest, which must be ASCII JSON without "<".
func ManifestTag(manifest []byte) []byte {
	return bytes.Join([][]byte{[]byte(manifestStart), manifest, []byte("</script>")}, nil)
}

const manifestStart = `<script type="application/json" data-webmcpd>`
