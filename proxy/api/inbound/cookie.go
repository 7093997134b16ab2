package inbound

import (
	"net/http"
	"slices"
	"strings"
)

// DropCookie takes one of our cookies out of a request for the site, and leaves the others as they came.
func DropCookie(header http.Header, name string) {
	if !slices.ContainsFunc(header["Cookie"], func(line string) bool { return strings.Contains(line, name) }) {
		return
	}
	others := slices.DeleteFunc(strings.Split(strings.Join(header["Cookie"], "; "), ";"), func(pair string) bool {
		return strings.HasPrefix(strings.TrimSpace(pair), name+"=")
	})
	header.Del("Cookie")
	if len(others) > 0 {
		header.Set("Cookie", strings.TrimSpace(strings.Join(others, ";")))
	}
}
