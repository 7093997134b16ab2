package splice

import (
	"bytes"

	"golang.org/x/net/html"
)

// Boot describes the element that loads the boot script.
type Boot struct {
	Src string
	// Nonce may be empty.
	Nonce string
	// Watch asks the script to watch every node while the page is parsed.
	Watch bool
	// NoTools tells the script that the page may not use WebMCP, which a browser without it cannot know.
	NoTools bool
	XML     bool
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
	if b.NoTools {
		tag += ` data-no-tools=""`
	}
	if b.XML {
		return tag + ` data-webmcpd=""></script>`
	}
	return tag + ` data-webmcpd></script>`
}

// ManifestTag returns the element that carries a manifest, which must be ASCII JSON without "<".
func ManifestTag(manifest []byte) []byte {
	return bytes.Join([][]byte{[]byte(manifestStart), manifest, []byte("</script>")}, nil)
}

const manifestStart = `<script type="application/json" data-webmcpd>`
