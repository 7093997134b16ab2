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
