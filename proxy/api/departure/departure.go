// Package departure tells a page what became of an agent's navigation, and keeps the start of a file that it downloaded.
//
// A browser does not tell a page that its navigation has ended in a download or an empty answer, so the
// page asks the proxy, in a cookie that shim/src/answers.js sets. It holds a nonce and a hash of the address,
// so that another tab's download is not taken for the call's. The proxy moves the hash along redirects, and
// at last puts the answer in its place.
package departure

import (
	"hash/fnv"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"webmcpd/policy/web"
	"webmcpd/proxy/api/inbound"
	"webmcpd/proxy/forward/addrmap"
)

const (
	cookieName   = "webmcpd-departure"
	cookieMaxAge = 60 // seconds
)

// A question may end in where the answer goes, if that is not the tab itself: ".window" for a new
// window, or toDisk for a link with a download attribute, which saves whatever comes.
const toDisk = ".disk"

var questionPattern = regexp.MustCompile(`^(\d{1,10})\.(\d{1,10})(\.window|\.disk)?$`)

// Hide keeps our cookie from the site.
func Hide(header http.Header) { inbound.DropCookie(header, cookieName) }

// Request is a visitor's request, and what the proxy knows of it.
type Request struct {
	*http.Request
	// Address is as the visitor sees it.
	Address *url.URL
	// ByScript is set if it does not look like a navigation.
	ByScript bool
	// IsExcluded is set if the policy keeps agents from that path.
	IsExcluded bool
}

// Answer tells the tab that asked whether res leaves its page in place.
func (d *Downloads) Answer(r Request, res *http.Response) {
	cookie, err := r.Cookie(cookieName)
	if err != nil {
		return
	}
	question := questionPattern.FindStringSubmatch(cookie.Value)
	if question == nil || question[2] != hashOf(r.Address) {
		return
	}
	nonce, goesTo := question[1], question[3]
	// A page's script may ask for the same address while the navigation is under way.
	if r.ByScript && goesTo != toDisk {
		return
	}
	if answer := d.answerTo(r, goesTo, res); answer != "" {
		cookie := http.Cookie{Name: cookieName, Value: nonce + "." + answer, Path: "/", MaxAge: cookieMaxAge, SameSite: http.SameSiteStrictMode}
		res.Header.Add("Set-Cookie", cookie.String())
	}
}

func (d *Downloads) answerTo(r Request, goesTo string, res *http.Response) string {
	switch status, location := res.StatusCode, res.Header.Get("Location"); {
	case status == http.StatusNoContent, status == http.StatusResetContent:
		return "empty"
	case status/100 == 2 && (goesTo == toDisk || isDownload(res.Header)):
		return "download." + d.keep(r, res)
	case status/100 == 3 && location != "":
		next, err := r.Address.Parse(location)
		if err == nil && web.SameOrigin(next, r.Address) {
			return hashOf(next) + goesTo
		}
	}
	if goesTo != "" {
		return "status." + strconv.Itoa(res.StatusCode)
	}
	return ""
}

// neverShown matches the common types that no browser displays. A wrong guess would report a page that is about to go.
var neverShown = regexp.MustCompile(`^(text/(csv|calendar|(x-)?vcard)|application/(octet-stream|msword|rtf|` +
	`(x-|force-)?download|(x-)?(g?zip|tar|bzip2|(zip|7z|rar)-compressed)|vnd\.(ms-excel|ms-powerpoint|(openxmlformats-|oasis\.).*)))$`)

func isDownload(header http.Header) bool {
	disposition, _, _ := strings.Cut(header.Get("Content-Disposition"), ";")
	return strings.EqualFold(strings.TrimSpace(disposition), "attachment") || neverShown.MatchString(addrmap.MediaType(header.Get("Content-Type")))
}

// hashOf is FNV-1a, since a page on plain HTTP has no other hash to hand.
func hashOf(address *url.URL) string {
	hash := fnv.New32a()
	_, _ = io.WriteString(hash, strings.TrimSuffix(address.RequestURI(), "?"))
	return strconv.FormatUint(uint64(hash.Sum32()), 10)
}
