package csp

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"testing"

	"webmcpd/policy/web"
	"webmcpd/proxy/forward/addrmap"
)

var public = web.Origin{Scheme: "https", Host: "app.test"}

func TestWeAreAdmittedWithTheSmallestChange(t *testing.T) {
	// Headers are separated by "|". US is our folder, and NEW a nonce of our own.
	for _, c := range []struct{ policy, amended, nonce string }{
		{"script-src 'nonce-YWJj' 'strict-dynamic' 'self'", "", "YWJj"},
		{"default-src 'self' 'unsafe-inline'", "", ""},
		{"img-src 'none' ;  frame-ancestors 'none';", "", ""},
		{"default-src https:", "", ""},
		{"default-src *", "", ""},
		{"default-src *.test:*", "", ""},
		{"SCRIPT-SRC 'SELF'; script-src 'none'", "", ""},
		{"require-trusted-types-for 'script'; sandbox allow-scripts allow-same-origin", "", ""},
		{"script-src 'unsafe-inline'", "script-src 'unsafe-inline' US", ""},
		{"script-src 'sha256-a'", "script-src 'sha256-a' US", ""},
		{"script-src app.test/js/", "script-src app.test/js/ US", ""},
		{"script-src 'self'|script-src-elem cdn.test; script-src 'self'", "script-src 'self'|script-src-elem cdn.test US; script-src 'self'", ""},
		{"script-src cdn.test, script-src 'self'", "script-src cdn.test US, script-src 'self'", ""},
		{"default-src cdn.test", "default-src cdn.test; connect-src cdn.test US; script-src cdn.test US", ""},
		{"default-src 'none'; script-src 'nonce-a'", "default-src 'none'; connect-src US; script-src 'nonce-a'", "a"},
		{"connect-src wss:", "connect-src wss: US", ""},
		{"script-src 'sha256-a' 'strict-dynamic'", "script-src 'sha256-a' 'strict-dynamic' 'nonce-NEW'", "NEW"},
		{"script-src 'nonce-a'|script-src 'nonce-b' 'strict-dynamic'", "script-src 'nonce-a' US|script-src 'nonce-b' 'strict-dynamic'", "b"},
		{"script-src 'nonce-a' 'strict-dynamic'|script-src 'nonce-b' 'strict-dynamic'",
			"script-src 'nonce-a' 'strict-dynamic' 'nonce-NEW'|script-src 'nonce-b' 'strict-dynamic' 'nonce-NEW'", "NEW"},
	} {
		values := strings.Split(c.policy, "|")
		admission, err := Admit(values, public, "/_webmcpd/")
		for i := range values {
			values[i] = admission.Amend(values[i])
		}
		spell := strings.NewReplacer("US", "https://app.test/_webmcpd/", "NEW", admission.Nonce).Replace
		if got, want := strings.Join(values, "|"), spell(cmp.Or(c.amended, c.policy)); err != nil || got != want || admission.Nonce != spell(c.nonce) {
			t.Errorf("%s\n got %s (nonce %q, %v)\nwant %s", c.policy, got, admission.Nonce, err, want)
		}
	}
}

func TestSomePoliciesCannotAdmitUs(t *testing.T) {
	ipv6 := web.Origin{Scheme: "http", Host: "[::1]"}
	for policy, want := range map[string]error{
		"script-src 'none'": ErrNoScripts, "default-src": ErrNoScripts, "script-src 'self'; script-src-elem 'none'": ErrNoScripts,
		"sandbox": ErrSandboxed, "sandbox allow-scripts": ErrSandboxed, "script-src cdn.test": ErrUnnameable, "default-src 'self'": nil,
	} {
		if _, err := Admit([]string{policy}, ipv6, "/_webmcpd/"); !errors.Is(err, want) {
			t.Errorf("%s: %v, want %v", policy, err, want)
		}
	}
}

func TestThePublicOriginGetsTheSitesPermissions(t *testing.T) {
	m := addrmap.New(web.Origin{Scheme: "https", Host: "www.legacy.test"}, web.Origin{Scheme: "http", Host: "localhost", Port: "8080"})
	for policy, want := range map[string]string{
		"script-src https://www.legacy.test/js/ cdn.test":       "script-src http://localhost:8080/js/ cdn.test",
		"form-action WWW.legacy.test:443; img-src  *":           "form-action http://localhost:8080; img-src  *",
		"img-src *.legacy.test":                                 "img-src *.legacy.test http://localhost:8080",
		"default-src https:; upgrade-insecure-requests":         "default-src https: http://localhost:8080;",
		"connect-src wss://www.legacy.test www.legacy.test:444": "connect-src ws://localhost:8080 www.legacy.test:444",
		"report-uri https://www.legacy.test/r":                  "report-uri http://localhost:8080/r",
	} {
		if got := Map(policy, m); got != want {
			t.Errorf("%s\n got %s\nwant %s", policy, got, want)
		}
	}
}

func FuzzPolicies(f *testing.F) {
	for _, seed := range []string{
		"default-src cdn.test; img-src *", "script-src 'sha256-a' 'strict-dynamic', script-src 'nonce-b'", "sandbox allow-scripts allow-same-origin",
		"default-src 'none'; script-src-elem https://*.legacy.test:*/js/; upgrade-insecure-requests; report-uri https://www.legacy.test/r",
	} {
		f.Add(seed)
	}
	m := addrmap.New(web.Origin{Scheme: "https", Host: "www.legacy.test"}, public)
	f.Fuzz(func(t *testing.T, policy string) {
		new(Pinned).Add(Map(policy, m))
		admission, err := Admit([]string{policy}, public, "/_webmcpd/")
		if err != nil {
			return
		}
		amended := admission.Amend(policy)
		if again, err := Admit([]string{amended}, public, "/_webmcpd/"); err != nil || again.Amend(amended) != amended {
			t.Fatalf("%q still does not admit us: %v", amended, err)
		}
		for _, word := range strings.FieldsFunc(amended, func(r rune) bool { return strings.ContainsRune(" \t\r\n\f;,", r) }) {
			ours := []string{"script-src", "connect-src", "https://app.test/_webmcpd/", "'nonce-" + admission.Nonce + "'"}
			if !strings.Contains(strings.ToLower(policy), strings.ToLower(word)) && !slices.Contains(ours, word) {
				t.Fatalf("%q was added to %q", word, policy)
			}
		}
	})
}
