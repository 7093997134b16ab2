// Package coding negotiates, decodes and encodes HTTP content codings, with pooled state.
package coding

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
)

// A Coding is the name of a content coding, as Content-Encoding has it.
type Coding string

// The codings that we can decode and encode.
const (
	Identity Coding = ""
	Zstd     Coding = "zstd"
	Brotli   Coding = "br"
	Gzip     Coding = "gzip"
	Deflate  Coding = "deflate"
)

var (
	preferred = []Coding{Zstd, Brotli, Gzip, Deflate}
	gzipFirst = []Coding{Gzip, Zstd, Brotli, Deflate}
)

// maxLayers bounds how often one body may have been compressed.
const maxLayers = 3

// Parse returns the coding that Content-Encoding values name, and whether we can decode it.
// Several codings are joined by commas, in the order in which they were applied.
func Parse(contentEncoding []string) (Coding, bool) {
	var layers []string
	for name := range items(contentEncoding) {
		if namesNoCoding(string(name)) {
			continue
		}
		if len(layers) == maxLayers || !slices.Contains(preferred, name) {
			return name, false
		}
		layers = append(layers, string(name))
	}
	return Coding(strings.Join(layers, ",")), true
}

// namesNoCoding knows what sites put in Content-Encoding by mistake, and browsers ignore: a charset, a type or a word from mail.
func namesNoCoding(name string) bool {
	switch name {
	case "gzip", "br", "zstd", "deflate":
		return false
	case "identity", "none", "7bit", "8bit", "binary", "chunked", "plain", "text":
		return true
	}
	_, notCharset := htmlindex.Get(name)
	return notCharset == nil || strings.Contains(name, "/")
}

// Offer returns the Accept-Encoding for the upstream: what the client accepts and we can decode.
func Offer(acceptEncoding []string) string {
	offered := make([]string, 0, 8)
	for name, item := range items(acceptEncoding) {
		if name == "identity" || slices.Contains(preferred, name) {
			offered = append(offered, item)
		}
	}
	return cmp.Or(strings.Join(offered, ", "), "identity")
}

// Best returns the coding that the client ranks highest, and among equals the one that we do.
func Best(acceptEncoding []string) Coding {
	order, weights := preferred, Weights(acceptEncoding)
	if isCrowded() {
		order = gzipFirst // only gzip can wait for the rest of a body without holding memory
	}
	chosen, chosenWeight := Identity, 0.0
	for _, name := range order {
		weight, named := weights[name]
		if !named && name == Gzip {
			weight = weights["*"]
		}
		if weight > chosenWeight && weight >= weights["identity"] {
			chosen, chosenWeight = name, weight
		}
	}
	return chosen
}

// Weights returns how much an Accept or Accept-Encoding header likes each thing that it names.
func Weights(accept []string) map[Coding]float64 {
	weights := make(map[Coding]float64, 8)
	for name, item := range items(accept) {
		weights[name] = 1
		if _, weight, weighted := strings.Cut(strings.ToLower(item), "q="); weighted {
			weights[name], _ = strconv.ParseFloat(strings.TrimSpace(weight), 64) // malformed is 0: not accepted
		}
	}
	return weights
}

// items yields each coding in a header's values, and the whole item with its weight.
func items(values []string) iter.Seq2[Coding, string] {
	return func(yield func(Coding, string) bool) {
		for _, value := range values {
			for item := range strings.SplitSeq(value, ",") {
				name, _, _ := strings.Cut(item, ";")
				name = strings.ToLower(strings.TrimSpace(name))
				if name == "x-gzip" {
					name = string(Gzip)
				}
				if name != "" && !yield(Coding(name), strings.TrimSpace(item)) {
					return
				}
			}
		}
	}
}
