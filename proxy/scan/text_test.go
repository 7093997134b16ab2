package scan_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"webmcpd/policy"
	"webmcpd/proxy/scan"
	"webmcpd/proxy/scan/report"
)

func TestCredentialsReachTheSiteAndNoSecretReachesAReport(t *testing.T) {
	const cookie, bearer, token = "quietotter", "calmbadger", "4f9a1c77be02d35e"
	s := serve(t, routes{"/away": http.RedirectHandler("/logout/"+cookie, http.StatusFound), "/": func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Cookie") != "theme=x; sid="+cookie || r.Header.Get("Authorization") != "Bearer "+bearer {
			t.Errorf("the site received %v", r.Header)
		}
		echo := cookie + " " + bearer + " " + token + " 4111 1111 1111 1111"
		fmt.Fprintf(w, `<title>%[1]s</title><meta name=generator content="%[1]s">%[2]s<a href="/x?nonce=%[3]s">%[1]s</a>
			<form method=post id=%[4]s action="/%[4]s/save" toolname=%[4]s><legend>%[1]s</legend><input type=hidden name=csrf value=%[3]s>
			<input name=%[4]s aria-label="%[1]s"><select name=s><option>%[1]s<option>b</select><button>%[1]s</button></form>`,
			echo, menu("/?who="+cookie, "/gone/"+bearer, "/away"), token, cookie)
	}})
	r := s.scan(t, loggedIn([]string{"Authorization: Bearer " + bearer}, "Cookie: theme=x; sid="+cookie+";"))
	for _, format := range report.Formats {
		text := written(t, r, format)
		for _, secret := range []string{cookie, bearer, token, "4111 1111"} {
			if at := strings.Index(text, secret); at >= 0 {
				t.Errorf("%s shows %q", format, text[max(at-60, 0):at+len(secret)])
			}
		}
		contains(t, text, "redacted")
	}
}

func TestMalformedCredentialsAreRefusedWithoutBeingRepeated(t *testing.T) {
	for _, given := range [][2][]string{{{"Bearer hush"}}, {{"X-Key: hush\nX-Other: 1"}}, {nil, {"hush"}}} {
		if _, err := scan.ParseCredentials(given[0], given[1]); err == nil || strings.Contains(err.Error(), "hush") {
			t.Errorf("%q: %v", given, err)
		}
	}
}

func TestPageTextStaysText(t *testing.T) {
	const text = "&lt;b&gt;x [a](b) |c| \x1b[31m\u202e"
	r := serve(t, routes{"/": "<title>" + text + "</title><form method=post><legend>" + text + "</legend><label>" + text +
		"<input name=a></label><button>" + text + "</button></form>" + menu("/p?q=<b>x")}).scan(t)
	for format, forbidden := range map[string][]string{"html": {"<b>x"}, "md": {"<b>", "[a](b)", " |c| "}, "text": {}, "json": {`\u001b`}} {
		got := written(t, r, format)
		contains(t, got, "31m")
		for _, part := range append(forbidden, "\x1b", "\u202e") {
			if strings.Contains(got, part) {
				t.Errorf("%s holds %q", format, part)
			}
		}
	}
}

func TestAFolderOfSavedPagesIsRead(t *testing.T) {
	dir := t.TempDir()
	os.Mkdir(filepath.Join(dir, "shop"), 0o750)
	for name, html := range map[string]string{
		"INDEX.HTM":      "<!-- saved from url=(0021)https://shop.example/ -->\r\n<meta charset=latin1><title>Caf\xe9</title><form action=https://shop.example/search><input name=q></form>",
		"shop/cart.html": "\uFEFF<form method=post><button>Place order</button></form>",
		"notes.txt":      "<form method=post><button>Delete</button></form>",
	} {
		os.WriteFile(filepath.Join(dir, name), []byte(html), 0o600)
	}
	r, err := scan.Folder(t.Context(), dir, options())
	if err != nil {
		t.Fatal(err)
	}
	if tools := r.OwnTools(); r.Title != "Café" || fmt.Sprint(r.Pages) != "[/INDEX.HTM /shop/cart.html]" || len(tools) != 2 || tools[0].Verdict != policy.Allow {
		t.Errorf("%s", written(t, r, "text"))
	}
	_, err = scan.Folder(t.Context(), t.TempDir(), options())
	contains(t, fmt.Sprint(err), "holds no .html")
}

func TestAComparisonNamesToolsAddedRemovedAndChanged(t *testing.T) {
	form := func(name, fields string) string {
		return "<form method=post toolname=" + name + ">" + fields + "<button>Send</button></form>"
	}
	same := form("same", "<input name=a>")
	saved := written(t, serve(t, routes{"/": same + form("gone", "") + form("other", "<input name=a><input name=b>")}).scan(t), "json")
	// As PowerShell saves it.
	utf16 := []byte{0xFF, 0xFE}
	for _, r := range saved {
		utf16 = append(utf16, byte(r), byte(r>>8))
	}
	earlier, err := report.Parse(utf16)
	if err != nil {
		t.Fatal(err)
	}
	r := serve(t, routes{"/": same + form("fresh", "") + form("other", "<input name=a type=number><input name=c><input type=file name=d required>")}).scan(t)
	r.CompareWith(earlier)
	if got := fmt.Sprint(r.Changes.Added, r.Changes.Removed, r.Changes.Changed); got !=
		"[fresh] [gone] [{other [parameter c added parameter d added parameter b removed parameter a changed verdict was confirm, is prepare]}]" {
		t.Error(got)
	}
	for _, format := range []string{"text", "md", "html"} {
		contains(t, written(t, r, format), "gone", "parameter b removed")
	}
	for data, want := range map[string]string{"<html>": "not a report", `{"tools": []}`: "no version", `{"version": 2, "tools": {}}`: "version 2"} {
		_, err := report.Parse([]byte(data))
		contains(t, fmt.Sprint(err), want)
	}
}
