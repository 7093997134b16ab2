package gate

import (
	"net/url"
	"testing"

	"webmcpd/policy"
	"webmcpd/safety/secrets"
)

func entry(kind, name, value string) Entry {
	f := secrets.Field{Type: kind, Name: name}
	return Entry{Field: f, Secret: secrets.Classify(f), Value: value, ValueLabel: value, Filled: value != "", AtDefault: true}
}

func chosen(name, value string) Entry {
	e := entry("select", name, value)
	e.AtDefault = false
	return e
}

func required(e Entry) Entry {
	e.Required = true
	return e
}

func submit(method, action, button string, entries ...Entry) Action {
	a := Action{Kind: Submit, Name: button, NameIsVisible: true, Page: testPage, Destination: at(action), Method: method, Form: &Form{Entries: entries}}
	if method == "GET" {
		query := url.Values{}
		for _, e := range entries {
			if e.Filled || e.Type != "checkbox" {
				query.Add(e.Name, e.Value)
			}
		}
		a.Destination.RawQuery = query.Encode()
	}
	return a
}

func checkVerdicts(t *testing.T, want policy.Verdict, actions map[string]Action) {
	t.Helper()
	for name, a := range actions {
		if got := Judge(a); got.Verdict != want || got.Search != (want == policy.Allow && a.Kind == Submit && isGet(a.Method)) {
			t.Errorf("%s: %+v, want %s", name, got, want)
		}
	}
}

var (
	searchBox = entry("search", "s", "printer")
	nonce     = entry("hidden", "_wpnonce", "e6f89dee15")
	noAction  = entry("select", "action", "-1")
)

func TestSearchesRunUnasked(t *testing.T) {
	checkVerdicts(t, policy.Allow, map[string]Action{
		"by its box":             submit("GET", "/x", "Go", entry("text", "q", "delete everything")),
		"by its button":          submit("GET", "/x", "検索", entry("text", "name", "cancel")),
		"by its address":         submit("GET", "/search.php", "Submit", entry("text", "w", "9f86d081884c7d659a2feaa0c55ad015")),
		"with a hidden command":  submit("GET", "/doku.php", "", entry("hidden", "do", "search"), entry("hidden", "id", "start"), entry("text", "q", "x")),
		"with idle bulk actions": submit("GET", "", "Search Posts", searchBox, nonce, noAction, entry("select", "action2", "-1"), chosen("cat", "3")),
		"of an empty list":       submit("GET", "", "Search Posts", searchBox, nonce),
		"filtering by state":     submit("GET", "", "Apply filters", chosen("status", "Cancel")),
		"sorting":                submit("GET", "", "OK", chosen("sort", "price")),
		"with an operator":       submit("GET", "", "Select", entry("search", "where[0][val]", "x"), chosen("where[0][op]", "LIKE")),
	})
}

func TestSubmissionsThatMayActAsk(t *testing.T) {
	namedButton := submit("GET", "/x", "Tuhoa", searchBox)
	namedButton.Destination.RawQuery += "&tuhoa=1"
	checkVerdicts(t, policy.Confirm, map[string]Action{
		"no sign of searching":  submit("GET", "/x", "OK", entry("text", "to", "sam")),
		"a wizard's step":       submit("GET", "", "Next", entry("text", "to", "sam")),
		"a POST":                submit("POST", "/search", "Search", searchBox),
		"another origin":        submit("GET", "https://other.test/", "Search", searchBox),
		"a chosen bulk action":  submit("GET", "", "Search Posts", searchBox, nonce, noAction, chosen("action2", "trash")),
		"an unknown action":     submit("GET", "", "Search", searchBox, chosen("bulk_action", "x7")),
		"an acting option":      submit("GET", "", "Suchen", searchBox, chosen("was", "Löschen")),
		"a choice for rows":     submit("GET", "", "Hae", searchBox, chosen("toiminto", "tuhoa"), entry("checkbox", "ids[]", "3")),
		"a new role":            submit("GET", "", "Search Users", searchBox, nonce, noAction, chosen("new_role", "editor")),
		"an acting default":     submit("GET", "", "Search", searchBox, entry("select", "action", "delete")),
		"an acting hidden":      submit("GET", "", "Search", searchBox, entry("hidden", "do", "purge")),
		"an acting button":      submit("GET", "", "Empty Trash", searchBox, nonce, noAction),
		"saving a search":       submit("GET", "", "Save search", searchBox),
		"an unknown button":     namedButton,
		"an unexplained token":  submit("GET", "/x", "Search", searchBox, nonce),
		"a ticked delete box":   submit("GET", "", "Search", searchBox, entry("checkbox", "delete[3]", "1")),
		"a filled login":        submit("POST", "/x", "Log in", entry("text", "user", "sam"), entry("password", "p", "x")),
		"an optional password":  submit("POST", "/x", "Update profile", entry("text", "name", "Sam"), entry("password", "p", "")),
		"an optional file":      submit("POST", "/x", "Send", entry("file", "attachment", "")),
		"an empty hidden token": submit("POST", "/x", "Send", required(entry("hidden", "token", ""))),
	})
}

func TestFormsThatNeedThePersonArePrepared(t *testing.T) {
	login := submit("POST", "/x", "OK", entry("text", "user", "sam"), entry("password", "p", ""))
	allowed, trusted := login, login
	allowed.Rule = &policy.Rule{Verdict: policy.Allow}
	trusted.Markup, trusted.TrustMarkup = policy.Allow, true
	checkVerdicts(t, policy.Prepare, map[string]Action{
		"a login": login, "despite a rule": allowed, "despite trusted markup": trusted,
		"a long login":    submit("POST", "/x", "Login", entry("text", "server", ""), entry("text", "user", ""), entry("text", "db", ""), entry("password", "p", "")),
		"a payment":       submit("POST", "/x", "Next", entry("text", "city", "Ulm"), entry("text", "cardnumber", "")),
		"a second factor": submit("POST", "/x", "Verify", entry("text", "otp", "")),
		"a required file": submit("POST", "/x", "Upload", required(entry("file", "f", ""))),
		"a required key":  submit("POST", "/x", "Save", required(entry("text", "api_key", ""))),
	})
}

func TestControlsAndRequests(t *testing.T) {
	request := func(method, href string) Action {
		return Action{Kind: Request, Method: method, Page: testPage, Destination: at(href)}
	}
	tab := link("Appearance", "#tab-2", NoPlace)
	tab.Discloses, tab.Scripted = true, true
	checkVerdicts(t, policy.Allow, map[string]Action{
		"a tab": tab, "a menu": {Kind: Control, Name: "Toggle navigation", Discloses: true}, "a fetch": request("GET", "/api/x?page=2"),
		"a button": {Kind: Control, Name: "Next"}, "an icon": {Kind: Control}, "a dialog's Save": {Kind: Control, Name: "Save changes", InEditor: true},
		"Cancel": {Kind: Control, Name: "Cancel"}, "a dialog's opener": {Kind: Control, Name: "Delete", OpensDialog: true},
		"a subject": {Kind: Control, Name: "Carol: please confirm the dates of the move"},
	})
	checkVerdicts(t, policy.Confirm, map[string]Action{
		"an unguarded button": {Kind: Control, Name: "Next", Unguarded: true}, "an acting popup": {Kind: Control, Name: "Delete", Discloses: true},
		"a write": request("POST", "/api/x"), "an acting fetch": request("GET", "/api/x/3/delete"), "a foreign fetch": request("GET", "https://other.test/"),
		"saving a page": {Kind: Control, Name: "Save"}, "sending from a dialog": {Kind: Control, Name: "Send", InEditor: true},
		"cancelling a record": {Kind: Control, Name: "Cancel", InRecord: true}, "a bin": {Kind: Control, Hints: "icon-delete"},
		"an answer": {Kind: Control, Name: "OK", InEditor: true, Surroundings: Surroundings{Near: []string{"Delete this?"}}},
	})
}

func TestRulesWinAndMarkupLoosensOnlyWithTrust(t *testing.T) {
	const none, allow, confirm, prepare, deny = "", policy.Allow, policy.Confirm, policy.Prepare, policy.Deny
	for _, c := range []struct {
		method             string
		rule, markup, want policy.Verdict
		trust              bool
	}{
		{"POST", allow, none, allow, false},
		{"GET", deny, none, deny, false},
		{"GET", none, confirm, confirm, false},
		{"POST", allow, prepare, prepare, false},
		{"POST", deny, prepare, deny, true},
		{"POST", none, allow, confirm, false},
		{"POST", none, allow, allow, true},
		{"POST", confirm, allow, confirm, true},
	} {
		a := submit(c.method, "/x", "Search", searchBox)
		a.Markup, a.TrustMarkup = c.markup, c.trust
		if c.rule != none {
			a.Rule = &policy.Rule{Verdict: c.rule, Source: "policy.yaml:3"}
		}
		if got := Judge(a); got.Verdict != c.want || c.rule == c.want && got.Rule != "policy.yaml:3" {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestAnEditButtonThatPostsOnlyOpensAForm(t *testing.T) {
	edit, record := entry("hidden", "do", "edit"), entry("hidden", "id", "4")
	checkVerdicts(t, policy.Allow, map[string]Action{"bare": submit("POST", "/x", "Edit", edit, record)})
	checkVerdicts(t, policy.Confirm, map[string]Action{
		"with a field": submit("POST", "/x", "Edit", edit, record, entry("text", "name", "Sam")),
		"with a state": submit("POST", "/x", "Edit", edit, record, entry("hidden", "status", "paid")),
		"with a token": submit("POST", "/x", "Edit", edit, record, nonce),
		"no command":   submit("POST", "/x", "Edit", record),
	})
}
