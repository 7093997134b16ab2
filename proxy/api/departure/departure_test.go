package departure

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"
)

func TestOnlyTheAwaitedAnswerThatKeepsThePageIsToldOf(t *testing.T) {
	const awaited = "http://example.com/get?id=1"
	hash := func(address string) string {
		parsed, _ := url.Parse(address)
		return hashOf(parsed)
	}
	for name, test := range map[string]struct {
		address             string
		status              int
		header, value, want string
	}{
		"no content":           {awaited, 204, "Content-Type", "text/html", "7.empty"},
		"an attachment":        {awaited, 200, "Content-Disposition", "Attachment; filename=a.html", "7.download.KEY"},
		"a spreadsheet":        {awaited, 200, "Content-Type", "text/csv; charset=utf-8", "7.download.KEY"},
		"a redirect":           {awaited, 302, "Location", "file?a=b#c", "7." + hash("/file?a=b")},
		"a redirect elsewhere": {awaited, 302, "Location", "http://other.example/file", ""},
		"a page":               {awaited, 200, "Content-Type", "text/html", ""},
		"a file that is shown": {awaited, 200, "Content-Type", "application/pdf", ""},
		"a failed download":    {awaited, 500, "Content-Disposition", "attachment", ""},
		"another tab's":        {"http://example.com/get?id=2", 200, "Content-Disposition", "attachment", ""},
	} {
		request := httptest.NewRequest(http.MethodGet, test.address, nil)
		request.Header.Set("Cookie", cookieName+"=7."+hash(awaited))
		res := &http.Response{StatusCode: test.status, Header: http.Header{test.header: {test.value}}}
		New().Answer(Request{Request: request, Address: request.URL}, res)
		got, _, _ := strings.Cut(strings.TrimPrefix(res.Header.Get("Set-Cookie"), cookieName+"="), ";")
		if regexp.MustCompile(`[A-Z2-7]{26}$`).ReplaceAllString(got, "KEY") != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestTheSiteGetsItsOwnCookiesAsTheyCame(t *testing.T) {
	for sent, want := range map[string]string{
		`a="x y";b=é; webmcpd-departure=1.2; c`: `a="x y";b=é; c`,
		"webmcpd-departure=1.2; a=b":            "a=b",
		"webmcpd-departure=1.2":                 "",
		"a=webmcpd-departure=1":                 "a=webmcpd-departure=1",
	} {
		header := http.Header{"Cookie": {sent}}
		if Hide(header); header.Get("Cookie") != want || want == "" && len(header) > 0 {
			t.Errorf("%s became %q", sent, header)
		}
	}
}
