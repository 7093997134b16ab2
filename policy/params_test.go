package policy_test

import (
	"net/url"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"webmcpd/policy"
)

func TestRulesSeeTheParametersThatASiteMaySee(t *testing.T) {
	p, err := policy.Parse("policy.yaml", []byte(`
rules:
  - {match: {params: {a: snapshot}}, verdict: deny}
  - {match: {params: {bulk_op: "*drop*"}}, verdict: deny}
  - {match: {action: "/git.cgi?a=gc"}, verdict: deny}
  - {match: {params: {a: summary}}, verdict: allow}`))
	if err != nil {
		t.Fatal(err)
	}
	for query, want := range map[string]policy.Verdict{
		"p=x.git;a=snapshot":       policy.Deny,
		"a=snapshot;":              policy.Deny,
		"p=100%&A=%73napshot":      policy.Deny,
		"a=%u0073napshot":          policy.Deny,
		"a[]=snapshot":             policy.Deny,
		"bulk.op=drop":             policy.Deny,
		"bulk_op=1;drop":           policy.Deny,
		"bulk_op=%64rop+100%":      policy.Deny,
		"p=x.git;a=gc":             policy.Deny,
		"a=summary;p=x.git":        policy.Allow,
		"a=summary&p=x.git;a=push": "",
		"p=x.git%3Ba=snapshot":     "",
	} {
		address := &url.URL{Path: "/git.cgi", RawQuery: query}
		var got policy.Verdict
		if rule := p.RuleFor(policy.Subject{Method: "GET", Action: address, Params: policy.ParseParams(query)}); rule != nil {
			got = rule.Verdict
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", query, got, want)
		}
	}
}

func TestEncodedParametersReadBackAsTheyWere(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sent := url.Values(rapid.MapOf(rapid.String(), rapid.SliceOfN(rapid.String(), 1, 3)).Draw(t, "sent"))
		if got := policy.ParseParams(sent.Encode()); !reflect.DeepEqual(got, sent) {
			t.Fatalf("got %v", got)
		}
	})
}
