package policy_test

import (
	"net/url"
	"path"
	"strings"
	"testing"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"webmcpd/policy"
)

// at parses an address as a server does, so that //x is a path.
func at(address string) *url.URL {
	if strings.HasPrefix(address, "/") {
		address = "https://site.example" + address
	}
	parsed, err := url.Parse(address)
	if err != nil {
		panic(err)
	}
	return parsed
}

func element(markup, selector string) *html.Node {
	root, _ := html.Parse(strings.NewReader(markup))
	return cascadia.Query(root, cascadia.MustCompile(selector))
}

func request(method, address, body string) policy.Subject {
	params, _ := url.ParseQuery(at(address).RawQuery + "&" + body)
	return policy.Subject{Page: at("/"), Method: method, Action: at(address), Params: params}
}

func verdict(p *policy.Policy, s policy.Subject) policy.Verdict {
	if rule := p.RuleFor(s); rule != nil {
		return rule.Verdict
	}
	return ""
}

// sorts checks a test against two space-separated lists.
func sorts(t *testing.T, name string, test func(string) bool, yes, no string) {
	t.Helper()
	for want, list := range map[bool]string{true: yes, false: no} {
		for item := range strings.FieldsSeq(list) {
			if test(item) != want {
				t.Errorf("%s, %s: want %v", name, item, want)
			}
		}
	}
}

func TestPublicGlobs(t *testing.T) {
	for _, c := range []struct{ glob, yes, no string }{
		{"/wiki/**", "/wiki /wiki/ /wiki/a/b /wiki/a?x=1 /wiki/Caf%C3%A9 /wiki/What%3F /wiki/100%25 /wiki/AT&T /wiki/.NET /wiki/index.php/A", "/ /wikis /Wiki/a /x/wiki/a"},
		{"/a/*", "/a/b /a/b/", "/a/b/c /ab"},
		{"/", "/ https://site.example", "/a"},
		{"/**/*.css", "/a.css /a/b/c.css", "/acss /admin.php/a.css /admin%3F/a.css /admin%23/a.css /admin;.css"},
		{"/index.php/Help:*", "/index.php/Help:Links", "/index.php"},
		{"/{news,blog/*}", "/news /blog/a", "/blog/a/b /newsblog"},
		{"/caf%C3%A9", "/café /caf%c3%a9", "/cafe"},
		{"/page?", "/page /page?", "/page?a /page?a=1"},
		{
			"/doku.php?id=wiki:*&do={,show}", "/doku.php?id=wiki:a /doku.php?do=show&id=wiki%3Aa",
			"/doku.php /doku.php?id=hr /doku.php?id=wiki:a&do=edit /doku.php?id=wiki:a&id=hr /doku.php?id=wiki:a&rev=1 " +
				"/doku.php?id=wiki:a;do=edit /doku.php?id=wiki:a&do[edit]=1 /doku.php?id=wiki:a&DO=edit /doku.php?id=wiki:a&%zz",
		},
	} {
		p := parse(t, "public: '"+c.glob+"'")
		sorts(t, c.glob, func(address string) bool { return p.IsPublic(at(address)) }, c.yes, c.no)
	}
}

func TestAnAmbiguousPathIsNotPublic(t *testing.T) {
	p := parse(t, "{public: /wiki/**, exclude: /wiki/applet}")
	sorts(t, "public", func(address string) bool { return p.IsPublic(at(address)) }, "/wiki/a", `
		/wiki/../admin /admin/../wiki/a /wiki/./a /wiki/.. /wiki/%2e%2e/admin /wiki/.%2E/admin /wiki/a%2eb /wiki%2fa /wiki/a%2F..%2F..%2Fadmin
		/wiki/%252e%252e/admin /wiki/%25u002e /wiki/..\admin /wiki/..%5cadmin //wiki/a /wiki//a /wiki/..;/admin /wiki/a;x=1 /wiki/a%3Bx
		/wiki/a;jsessionid=1 /wiki/..%20/admin /wiki/.../admin /wiki/a%00 /wiki/.%09./admin /wiki/%c0%ae%c0%ae/admin /wiki/．．/admin
		/wiki/a／b /wiki/a%26do=edit wiki/a mailto:wiki /wiki/applet`)
	if policy.Default().IsPublic(at("/")) {
		t.Error("something is public without a policy")
	}
}

func TestNoServerReadsAPublicPathAsAnother(t *testing.T) {
	p := parse(t, "public: /wiki/**")
	pieces := rapid.SampledFrom(strings.Fields(`/ / / wiki admin . .. %2e %2f %5c \ ; %3b %25 2e 2f %20 a`))
	rapid.Check(t, func(t *rapid.T) {
		address, err := url.Parse("https://site.example/wiki/" + strings.Join(rapid.SliceOfN(pieces, 0, 8).Draw(t, "path"), ""))
		if err != nil || !p.IsPublic(address) {
			return
		}
		reading := address.Path
		if twice, err := url.PathUnescape(reading); err == nil {
			reading = twice
		}
		var segments []string
		for segment := range strings.SplitSeq(strings.ReplaceAll(reading, `\`, "/"), "/") {
			segment, _, _ = strings.Cut(segment, ";")
			segments = append(segments, strings.TrimSpace(segment))
		}
		if reached := path.Clean(strings.Join(segments, "/")) + "/"; !strings.HasPrefix(reached, "/wiki/") {
			t.Fatalf("%s is public but may reach %s", address, reached)
		}
	})
}

func TestARestrictionCoversEverySpelling(t *testing.T) {
	p := parse(t, `rules: {match: {action: [/admin/**, /drop.php, "/x?do=delete"]}, verdict: deny}`)
	sorts(t, "deny", func(address string) bool { return verdict(p, request("GET", address, "")) == policy.Deny },
		`/admin /ADMIN/a //admin/a /x/../admin /x/..;/admin /%61dmin /admin;v=1/a /x\..\admin /admin%2fa /drop.php/a /x?do=show&do=delete /x?DO=Delete&y`,
		"/administer /x/admin /x /x?do=deleted")
}

func TestAPermissionCoversOnlyTheOneReading(t *testing.T) {
	p := parse(t, `rules: {match: {action: [/find/**, "https://*.cdn.example/a"], params: {do: [list, show]}, without: "save*"}, verdict: allow}`)
	sorts(t, "allow", func(address string) bool { return verdict(p, request("GET", address, "")) == policy.Allow },
		"/find?do=list /find/a;jsessionid=A1.n2?do=show&q=1 https://eu.cdn.example/a?do=list",
		`/find /find/../drop?do=list /find/..;jsessionid=1?do=list /FIND?do=list /find?do=list&do=drop /find?do=list&do[drop]=1 /find?do=list&Do=drop
		/find?do=list&Save_all=1 https://other.example/find?do=list http://site.example/find?do=list /a?do=list https://cdn.example.other.example/a?do=list`)
}

func TestTheFirstRuleWinsAndTheFileComesBeforePresets(t *testing.T) {
	p := parse(t, `presets: [wordpress]
rules:
  - {match: {method: [put, DELETE]}, verdict: deny}
  - {match: {action: /wp-admin/**}, verdict: confirm}`)
	for _, c := range []struct{ method, address, source string }{
		{"DELETE", "/wp-admin/a", "policy.yaml:3"},
		{"POST", "/wp-admin/theme-editor.php", "policy.yaml:4"},
		{"POST", "/blog/wp-admin/theme-editor.php", "wordpress:"},
	} {
		rule := p.RuleFor(request(c.method, c.address, ""))
		if rule == nil || !strings.HasPrefix(rule.Source, c.source) || (rule.Preset == "") != (c.source != "wordpress:") {
			t.Errorf("%s %s: got %+v, want %s", c.method, c.address, rule, c.source)
		}
	}
	if p.RuleFor(request("PUT", "/", "")) != &p.Rules[0] {
		t.Error("the rule is not an element of Rules")
	}
}

func TestSelectorsMatchTheTargetOrAnAncestorAndNeedANode(t *testing.T) {
	p := parse(t, `
rules: {match: {path: /contact, selector: "main > form"}, verdict: prepare}
tools: {name: write, match: {selector: form}}
hide: .note
secrets: {fields: fieldset.pin, patterns: 'ID-\d+'}`)
	const page = `<main><form class=note><fieldset class=pin><input></fieldset><button></button></form><a></a></main>`
	on := func(path string, node *html.Node) policy.Subject { return policy.Subject{Page: at(path), Node: node} }
	if verdict(p, on("/contact/", element(page, "button"))) != policy.Prepare || p.PinFor(on("/", element(page, "form"))) == nil {
		t.Error("no match inside the form")
	}
	for _, s := range []policy.Subject{on("/contact", element(page, "a")), on("/contact", nil), {}} {
		if p.RuleFor(s) != nil || p.PinFor(s) != nil {
			t.Errorf("%+v matched", s)
		}
	}
	sorts(t, "hide", func(selector string) bool { return p.Hides(element(page, selector)) }, "form", "main button")
	sorts(t, "secret", func(selector string) bool { return p.IsSecretField(element(page, selector)) }, "input", "button")
	sorts(t, "pattern", p.SecretPatterns()[0].MatchString, "ID-12", "ID-")
}

func TestAPinnedVerdictCoversSubmissionsButNotLinksInTheForm(t *testing.T) {
	p := parse(t, `tools: {name: filter, match: {selector: form}, verdict: allow}`)
	const page = `<form><a href=/drop></a><button id=go></button><button id=script type=BUTTON></button><input type=image></form>`
	sorts(t, "allow", func(selector string) bool {
		return verdict(p, policy.Subject{Node: element(page, selector)}) == policy.Allow
	},
		"form #go input", "a #script")
}

func TestAToolOfTheFileReplacesThePresetsAndPresetsMergeOnce(t *testing.T) {
	p := parse(t, `{presets: [woocommerce, wordpress], tools: {name: edit_post, match: {path: /mine}}}`)
	seen := map[string]string{}
	for _, tool := range p.Tools {
		if seen[tool.Name] != "" {
			t.Errorf("%s is there twice", tool.Name)
		}
		seen[tool.Name] = tool.Source
	}
	if seen["edit_post"] != "policy.yaml:1" || len(p.Rules) != len(parse(t, "presets: woocommerce").Rules) {
		t.Errorf("got %v and %d rules", seen, len(p.Rules))
	}
}

func TestJourneysAreActiveByPathOrByAnElement(t *testing.T) {
	p := parse(t, `journeys:
  - {name: pay, match: {path: /checkout/**}, tools: [place_order]}
  - {name: cart, match: {selector: "#cart"}, tools: [update_cart]}`)
	for _, c := range []struct{ path, page, want string }{
		{"/checkout/2", "<p id=cart>", "pay cart"}, {"/", "<p id=cart>", "cart"}, {"/checkout", "", "pay"}, {"/", "", ""},
	} {
		var got []string
		for _, journey := range p.ActiveJourneys(at(c.path), element(c.page, "html")) {
			got = append(got, journey.Name)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestExcludeMatchesTheCleanedPath(t *testing.T) {
	sorts(t, "exclude", parse(t, "exclude: /applet/**").Excludes, "/applet /applet/a/b /x/../applet/a", "/applets /applet/../a")
}

func TestPresetsExemptLoginsAndChatterButNoWrite(t *testing.T) {
	for _, c := range []struct {
		preset, address, body string
		background, passes    bool
	}{
		{"wordpress", "/blog/wp-admin/admin-ajax.php", "action=heartbeat&interval=60", true, false},
		{"wordpress", "/wp-admin/admin-ajax.php", "action=heartbeat&data[wp_autosave][content]=x", false, false},
		{"wordpress", "/wp-admin/admin-ajax.php?action=heartbeat", "action=delete-post", false, false},
		{"wordpress", "/wp-admin/options.php/wp-login.php", "log=a&pwd=b", false, false},
		{"wordpress", "/blog/wp-login.php", "log=a&pwd=b", false, true},
		{"wordpress", "/wp-login.php?action=register", "log=a&pwd=b", false, false},
		{"dokuwiki", "/w/lib/exe/ajax.php", "call=qsearch&q=a", true, true},
		{"dokuwiki", "/lib/exe/ajax.php", "call=lock&wikitext=a", false, false},
		{"dokuwiki", "/w/start?do=login", "do=login&u=a&p=b", false, true},
		{"dokuwiki", "/doku.php?do=login", "do[save]=1&u=a&p=b", false, false},
		{"mediawiki", "/w/api.php", "action=parse", true, true},
		{"mediawiki", "/w/api.php", "action=edit", false, false},
		{"mediawiki", "/wiki/Special:UserLogin", "wpName=a&wpPassword=b&wpLoginToken=c&authAction=login", false, true},
		{"adminer", "/db.php", "auth[username]=a&auth[password]=", false, true},
		{"adminer", "/db.php?sql=", "query=a&token=1", false, false},
		{"woocommerce", "/shop/?wc-ajax=get_refreshed_fragments", "time=1", true, true},
		{"woocommerce", "/shop/?wc-ajax=checkout", "", false, false},
		{"shopify", "/de/account/login", "form_type=customer_login", false, true},
		{"shopify", "/cart/add.js", "id=1", false, false},
	} {
		p, s := parse(t, "presets: "+c.preset), request("POST", c.address, c.body)
		if p.IsBackground(s) != c.background || p.PassesSimulation(s) != c.passes {
			t.Errorf("%+v: got %v and %v", c, p.IsBackground(s), p.PassesSimulation(s))
		}
	}
}

func TestShopPresetsAskBeforeLinksThatChangeTheCart(t *testing.T) {
	p := parse(t, "presets: [woocommerce, shopify]")
	sorts(t, "confirm", func(address string) bool { return verdict(p, request("GET", address, "")) == policy.Confirm },
		"/shop/?add-to-cart=7 /cart/?remove_item=a /fr/cart/clear /cart/change.js?line=1 /cart/123:1 /discount/SPRING", "/cart /shop/ /products/hat")
}
