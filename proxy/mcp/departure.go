package mcp

import (
	"hash/fnv"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"webmcpd/proxy/api/inbound"
	"webmcpd/proxy/forward/addrmap"
)

// A browser does not tell a page that its navigation has ended in a download or an empty
// answer, so a paired tab asks the proxy, in a cookie that shim/src/bridge/departure.js sets.
// It holds a nonce and a hash of the address, so that another tab's download is not taken
// for the call's. The proxy moves the hash along redirects, and at last puts the answer in its place.

const (
	departureCookie = "webmcpd-departure"
	departureMaxAge = 60 // seconds
)

var departureValue = regexp.MustCompile(`^(\d{1,10})\.(\d{1,10})$`)

// HideDeparture keeps our cookie from the site.
func HideDeparture(header http.Header) { inbound.DropCookie(header, departureCookie) }

// AnswerDeparture tells the tab that asked whether res leaves its page in place. The address is the
// request's, as the visitor sees it.
func AnswerDeparture(r *http.Request, address *url.URL, res *http.Response) {
	cookie, err := r.Cookie(departureCookie)
	if err != nil {
		return
	}
	asked := departureValue.FindStringSubmatch(cookie.Value)
	if asked == nil || asked[2] != hashOf(address) {
		return
	}
	if answer := answerTo(address, res); answer != "" {
		cookie := http.Cookie{Name: departureCookie, Value: asked[1] + "." + answer, Path: "/", MaxAge: departureMaxAge, SameSite: http.SameSiteStrictMode}
		res.Header.Add("Set-Cookie", cookie.String())
	}
}

func answerTo(address *url.URL, res *http.Response) string {
	switch status, location := res.StatusCode, res.Header.Get("Location"); {
	case status == http.StatusNoContent, status == http.StatusResetContent:
		return "empty"
	case status/100 == 2 && isDownload(res.Header):
		return "download"
	case status/100 == 3 && location != "":
		if next, err := address.Parse(location); err == nil && addrmap.OriginOf(next) == addrmap.OriginOf(address) {
			return hashOf(next)
		}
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
