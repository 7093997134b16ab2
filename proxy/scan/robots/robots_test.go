package robots

import (
	"strings"
	"testing"
)

func TestRules(t *testing.T) {
	const anyone = "User-agent: *\n"
	for _, c := range []struct{ file, allowed, disallowed string }{
		{anyone + "Disallow: /café/", "/cafe/", "/caf%C3%A9/menu /caf%c3%a9/"},
		{anyone + "Disallow: /%7Ejoe/", "/joe/", "/~joe/a /%7ejoe/"},
		{anyone + "Disallow: /a%2Fb", "/a/b", "/a%2fb"},
		{anyone + "Disallow: /blog/*.pdf", "/old/blog/a.pdf", "/blog/a.pdf /blog/x/a.pdf?v=1"},
		{anyone + "Disallow: /*.php$\nDisallow: /end$", "/a.php?x /ending", "/a.php /a.php/b.php /end"},
		{anyone + "Disallow: /star-%2A", "/star-x", "/star-*"},
		{anyone + "Disallow: /page\nAllow: /page", "/page", ""},
		{anyone + "Allow: /shop\nDisallow: /shop/cart # private", "/shop/hats", "/shop/cart"},
		{anyone + "Disallow:", "/", ""},
		{anyone + "Disallow: /", "/robots.txt", "/ /a"},
		{anyone + "Disallow: /\nUser-agent: WebMCPd/2\nDisallow: /a\rUser-agent: other\rUser-agent: webmcpd\rDISALLOW : /b", "/c", "/a /b"},
		{anyone + "Disallow: /\nUser-agent: webmcpd\nDisallow:", "/a", ""},
		{"Disallow: /a\nUser-agent: web\nDisallow: /", "/a /b", ""},
		{"\uFEFFUser-agent: webmcpd\r\n\r\nSitemap: /s.xml\r\nUser-agent: other\r\nDisallow: /a", "/b", "/a"},
	} {
		rules, _ := Parse([]byte(c.file), "webmcpd")
		for want, paths := range map[bool]string{true: c.allowed, false: c.disallowed} {
			for path := range strings.FieldsSeq(paths) {
				if rules.Allows(path) != want {
					t.Errorf("under %q, Allows(%s) should be %v", c.file, path, want)
				}
			}
		}
	}
}
