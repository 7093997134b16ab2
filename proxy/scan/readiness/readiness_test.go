package readiness_test

import (
	"math/rand/v2"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"webmcpd/policy"
	"webmcpd/proxy/scan/readiness"
	"webmcpd/synth"
	"webmcpd/synth/page"
)

const (
	modern = `<title>Book</title><main><h1>Book</h1><p role=status></p>
		<form role=search toolname=search tooldescription="Searches."><input type=search name=q aria-label=Words></form>
		<form method=post toolname=book tooldescription="Books a table."><label>Day <input type=date name=day></label><button>Book</button></form></main>`
	legacy = `<a href="/x.php?action=delete&id=7"><img src=x.gif></a>
		<form method=post><table><tr><td>E-mail<td><input name=f1><tr><td>Card number<td><input name=f2></table><input type=submit></form>`
)

func observe(t *testing.T, address, html string, untouched bool) []readiness.Observation {
	t.Helper()
	p, err := page.Parse([]byte(html), "", &url.URL{Scheme: "http", Host: "site.test", Path: address})
	if err != nil {
		t.Fatal(err)
	}
	return readiness.Observe(synth.New(policy.Default()).Survey(p), p, address, untouched)
}

func score(observations []readiness.Observation) readiness.Result {
	var tally readiness.Tally
	tally.Add(observations...)
	return tally.Result()
}

func TestAPageWrittenForAgentsScoresInFull(t *testing.T) {
	result := score(observe(t, "/", modern, false))
	weight := 0
	for _, check := range result.Checks {
		weight += check.Weight
	}
	if result.Score != (readiness.Pair{Today: 100, With: 100}) || weight != 100 {
		t.Errorf("weights sum to %d; %+v", weight, result)
	}
}

func TestEachFaultIsCountedAndOnlySomeAreMended(t *testing.T) {
	mended := map[string]int{
		"page-titles": 0, "main-headings": 0, "main-content": 0, "input-types": 0, "tool-descriptions": 0,
		"field-labels": 2, "field-names": 1, "page-tools": 1, "form-tools": 1, "approvals": 1, "safe-links": 1, "secret-fields": 1, "outcomes": 1,
	}
	for _, check := range score(observe(t, "/", legacy, false)).Checks {
		if want, listed := mended[check.ID]; listed && (check.Passed != readiness.Pair{With: want} || len(check.Evidence) == 0) {
			t.Errorf("%s: want 0 today and %d with webmcpd, got %+v", check.ID, want, check)
		}
	}
}

func TestTheTwoScoresMeetWhereWebmcpdAddsNothing(t *testing.T) {
	plain := score(observe(t, "/", legacy, false)).Score
	if got := score(observe(t, "/", legacy, true)).Score; got != (readiness.Pair{Today: plain.Today, With: plain.Today}) {
		t.Errorf("a page served untouched scores %v, against %v", got, plain)
	}
	if got := score(observe(t, "/", "<script data-webmcpd></script>"+legacy, false)).Score; got != (readiness.Pair{Today: plain.With, With: plain.With}) {
		t.Errorf("a page that came through webmcpd scores %v, against %v", got, plain)
	}
}

func TestTheScoreDoesNotDependOnOrderAndARepeatedFormCountsOnce(t *testing.T) {
	var all []readiness.Observation
	for i := range 12 {
		all = append(all, observe(t, "/"+strconv.Itoa(i), []string{modern, legacy, legacy + "<p role=alert>"}[i%3], false)...)
	}
	want, random := score(all), rand.New(rand.NewPCG(1, 2))
	if at := slices.IndexFunc(want.Checks, func(c readiness.Check) bool { return c.ID == "form-tools" }); want.Checks[at].Total != 3 {
		t.Errorf("counted %d forms", want.Checks[at].Total)
	}
	for range 20 {
		random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		if got := score(all); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v\nwant %+v", got, want)
		}
	}
}
