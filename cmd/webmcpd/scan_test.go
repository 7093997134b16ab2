package main

import (
	"io"
	"net/http"
	"strings"
	"testing"
)

func TestAPageWithHundredsOfUnclosedTagsIsRead(t *testing.T) {
	for _, tag := range []string{"<font size=2>", "<div>", "<b><span>"} {
		address := site(t, http.StatusOK, "<!doctype html><title>Old</title>"+strings.Repeat(tag+"A line of text<br>", 600)+
			`<form method=post toolname=sign><label>Name <input name=who></label><button>Sign</button></form><p>The end`)
		for _, command := range []string{"tools", "scan"} {
			if out, err := run(t, "", command, address); err != nil || !strings.Contains(out, "who") {
				t.Errorf("%s with %s: %v %.300s", command, tag, err, out)
			}
		}
		request, _ := http.NewRequest(http.MethodGet, start(t, "serve", "--upstream", address), nil)
		request.Header.Set("Accept", "text/markdown")
		res, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		text, _ := io.ReadAll(res.Body)
		res.Body.Close()
		if strings.Count(string(text), "A line of text") != 600 || !strings.Contains(string(text), "The end") || strings.Contains(string(text), "<br>") {
			t.Errorf("Markdown with %s: %d %.300s", tag, res.StatusCode, text)
		}
	}
}

func TestAScanWithADeadCookieFails(t *testing.T) {
	out, err := run(t, "", "scan", site(t, http.StatusOK, `<title>Wiki</title><a href="/?do=login">Log In</a>`), "--cookie", "session=old")
	if err == nil || !strings.Contains(err.Error(), "expired") || !strings.Contains(out, "was not logged in") || strings.Contains(out, ", logged in") {
		t.Errorf("%v\n%s", err, out)
	}
}
