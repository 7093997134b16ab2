package synth_test

import (
	"testing"

	"webmcpd/synth"
)

const ada, bo = `{"id":1,"name":"Ada"}`, `{"id":2,"name":"Bo"}`

// askAboutSave returns what the engine does about a PUT of one document in place of another.
func askAboutSave(t *testing.T, before, body string) *synth.Act {
	t.Helper()
	request := &synth.Request{Kind: "fetch", Method: "PUT", URL: "/api/state", Before: before, Body: body}
	reply := defaultEngine.Call(pageOf(t, ""), &synth.Call{Step: synth.Intercepted, Request: request})
	if reply.Act == nil || reply.Act.Prompt == nil {
		t.Fatalf("%s to %s: %s", before, body, summary(reply))
	}
	return reply.Act
}

func TestAllowingOneKindOfChangeAllowsNoOther(t *testing.T) {
	const before = `{"users":[` + ada + `,` + bo + `]}`
	reordering := askAboutSave(t, before, `{"users":[`+bo+`,`+ada+`]}`).Remember
	adding := askAboutSave(t, before, `{"users":[`+ada+`,`+bo+`,{"id":3,"role":"admin"}]}`).Remember
	if reordering == nil || adding == nil || reordering.Key == adding.Key {
		t.Errorf("reordering is %+v, and adding %+v", reordering, adding)
	}
}

func TestALostRecordIsNeverAllowedForGood(t *testing.T) {
	for before, body := range map[string]string{
		`{"users":{"1":` + ada + `,"2":` + bo + `}}`: `{"users":[]}`,
		`{"users":[{"name":"Ada"},{"name":"Bo"}]}`:   `{"users":[{"name":"Bo"},{"name":"Eve"}]}`,
	} {
		if offer := askAboutSave(t, before, body).Remember; offer != nil {
			t.Errorf("%s to %s: %s", before, body, offer.Label)
		}
	}
}

func TestOnlyBookkeepingIsFoldedAway(t *testing.T) {
	for _, c := range []struct {
		before, body string
		isMinor      bool
	}{
		{`{"_rev":1}`, `{"_rev":2}`, true},
		{`{"updatedAt":"Monday"}`, `{"updatedAt":"Tuesday"}`, true},
		{`{"user":{}}`, `{"user":{"_destroy":true}}`, false},
		{`{"_deleted":false}`, `{"_deleted":true}`, false},
		{`{"_status":"open"}`, `{"_status":"deleted"}`, false},
		{`{"_owner":"Ada"}`, `{}`, false},
		{`{"_users":[` + ada + `,` + bo + `]}`, `{"_users":[` + bo + `]}`, false},
		{`{"_users":[]}`, `{"_users":[` + bo + `]}`, false},
	} {
		changes := askAboutSave(t, c.before, c.body).Prompt.Changes
		if len(changes) != 1 || changes[0].Minor != c.isMinor {
			t.Errorf("%s to %s: %+v", c.before, c.body, changes)
		}
	}
}
