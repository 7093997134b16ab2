package gate

import (
	"fmt"
	"net/url"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"webmcpd/policy"
)

// sent reads "METHOD address body". The method SOCKET stands for a message on a WebSocket.
func sent(line string) Action {
	parts := append(strings.SplitN(line, " ", 3), "")
	a := Action{Kind: Request, Method: parts[0], Page: testPage, Destination: at(parts[1]), Sent: Sent{Body: parts[2]}}
	switch a.Method {
	case "SOCKET":
		a.Method, a.Sent.Channel = "POST", Socket
	case "PIXEL":
		a.Method, a.Sent.Channel, a.Sent.Unseen = "GET", Image, true
	}
	return a
}

func checkRequests(t *testing.T, want policy.Verdict, lines string) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		if got := Judge(sent(strings.TrimSpace(line))); got.Verdict != want {
			t.Errorf("%s: %s (%s), want %s", strings.TrimSpace(line), got.Verdict, got.Rule, want)
		}
	}
}

func TestRequestsThatOnlyReadGo(t *testing.T) {
	checkRequests(t, policy.Allow, `
		POST /graphql {"query":"query Orders($n: Int) { orders(first: $n) { id } }","variables":{"n":3}}
		POST /graphql [{"query":"{ me { name } }"},{"query":"query { cart { id } }"}]
		POST https://api.other.test/graphql {"query":"{ me { name } }"}
		POST /graphql {"operationName":"GetInbox","extensions":{"persistedQuery":{"version":1}}}
		POST /storefront {"query":"query Cart { cart { id } }","operationName":"Cart","variables":{}}
		POST /graphql/Orders?lang=en {"query":"query Orders { orders { id } }","variables":{}}
		POST /graphql?op=DeleteDialog {"operationName":"DeleteDialog","query":"query DeleteDialog { orders { id } }"}
		POST /graphql/Cart?v=2 {"operationName":"Cart","query":"query Cart { cart { id } }","variables":{}}
		POST /api/graphql/storefront?currency=EUR {"operationName":"Cart","query":"query Cart { cart { id } }","variables":{}}
		POST /query?Cart {"operationName":"Cart","query":"query Cart { cart { id } }","variables":{}}
		POST /api/cms {"operationName":"Cart","query":"query Cart { cart { id } }","variables":{}}
		POST /tenant/42/storefront {"operationName":"Cart","query":"query Cart { cart { id } }","variables":{}}
		POST /v1/graphql/production/default query { orders { id } }
		POST /api/2024-01/graphql.json {"query":"{ cart { id } }"}
		POST /projects/42/graphQL?v=2 {"id":"CartQuery","query":"query CartQuery { cart { id } }"}
		POST /index.php?graphql {"query":"{ cart { id } }"}
		POST /api {"query":"{ cart { id } }"}
		POST /en-us/storefront {"query":"{ cart { id } }"}
		POST /actions/graphql/api {"query":"{ cart { id } }"}
		POST /services/graphql/shop {"query":"{ cart { id } }"}
		POST /query?opname=Cart {"query":"query Cart { cart { id } }"}
		POST /api?site=default {"id":"CartQuery","query":"query CartQuery { cart { id } }"}
		POST /shop-graphql?store=de {"query":"{ cart { id } }"}
		POST / {"query":"{ cart { id } }"}
		SOCKET /subscriptions {"type":"start","id":"1","payload":{"query":"subscription { prices { id } }"}}
		POST /graphql query { orders { id } }
		POST /storefront?locale=en {"query":"query Cart { cart { id } }"}
		POST /storefront {"query":"# it's \"mine\nquery A($n: [Int!] = [1] @a(b: 2)) { x: a(q: \"#) =\") @skip(if: $n) { ...F ... on B { c2 } } } fragment F on A { id }\n"}
		POST /api/search {"query":"query planning","page":2}
		POST /rpc {"jsonrpc":"2.0","id":4,"method":"users.list","params":{}}
		POST /api/orders/search {"text":"delete"}
		POST /logs/_search {"size":10}
		POST /api/getCustomer id=4
		POST /api/orders/list page=2&sort=name
		POST /ajax.php action=get-comments&p=4&_nonce=e6f89dee15
		GET /?_task=mail&_action=list&_mbox=Junk&_unlock=loading1700000000000&_=1700000000001
		GET /progress?device=Xk29fLq0Zp81mNw7Ty64Bv03Qr
		GET /find?q=a&_unlock=spinner1
		GET /rows?cb=9f86d081884c7d659a2feaa0c55ad015
		SOCKET /ws {"type":"subscribe","id":"1","payload":{"query":"subscription { prices { id } }"}}
		PIXEL /thumb.php?id=4
		PIXEL /photos/4.jpg?v=3`)
}

func TestHousekeepingGoes(t *testing.T) {
	checkRequests(t, policy.Allow, `
		POST /ajax.php action=heartbeat&interval=60
		POST /api/session/refresh
		POST /graphql {"query":"mutation Beat { beat: heartbeat @live { at user { id } } __typename } fragment F on A { b c }"}
		POST /ajax.php action=closed-postboxes&closed=tags
		POST /?_task=mail&_action=save-pref _name=mailviewsplitter&_value=300
		POST /?_task=mail&_action=mark _uid=4&_flag=read
		POST /api/messages/4/read
		PATCH /api/messages/4 {"read":true}
		PUT /api/preferences {"sidebarCollapsed":true}
		POST /settings/user {"editor":{"view":{"grid":true}}}
		SOCKET /ws 2
		SOCKET /ws ping
		SOCKET /ws {"subscribe":"status/#"}
		SOCKET /ws {"type":6}
		SOCKET /ws [null,"7","phoenix","heartbeat",{}]
		SOCKET /ws {"command":"subscribe","identifier":"{}"}`)
}

func TestWritesThatLookLikeReadsAsk(t *testing.T) {
	checkRequests(t, policy.Confirm, `
		POST /graphql {"query":"mutation GetPaid { pay(id: 4) { id } }","operationName":"GetPaid"}
		POST /graphql [{"query":"{ me { name } }"},{"query":"mutation { star(id: 1) }"}]
		POST /graphql {"operationName":"StarMail","extensions":{}}
		POST /rpc {"jsonrpc":"2.0","method":"getOrCreateUser"}
		POST /rpc [{"jsonrpc":"2.0","method":"users.list"},{"jsonrpc":"2.0","method":"users.frob"}]
		POST /api/query {"query":"DELETE FROM users"}
		POST /api/alerts {"name":"Errors","query":"{job=\"api\"}"}
		POST /api/alerts/4 {"query":"{job=\"api\"}"}
		POST /api/alerts/4 {"query":"{job: \"api\"}"}
		POST /api/alerts/4 {"query":"{status: 500}"}
		POST /api/reports/4 {"query":"query by region"}
		POST /api/reports/4 {"query":"{ sales { sum } }"}
		POST /api/report?id=4 {"query":"{ sales { sum } }"}
		POST /api/alert?name=Users&enabled=true {"query":"query Users { users { id } }"}
		POST /api/saved-queries {"query":"query Users { users { id } }"}
		POST /api/file?path=users.graphql query Users { users { id } }
		POST /api/report?action=create {"query":"{ users { createdAt } }"}
		POST /ajax.php {"action":"add","query":"{ users { address } }"}
		POST /ajax.php?save=1 {"query":"{ users { id } }"}
		POST /ajax.php {"save":true,"title":"Users","query":"{ users { id } }"}
		POST /api/graphql/saved-queries {"query":"{ users { id } }"}
		POST /api/graphql/queries/4 {"query":"{ users { id } }"}
		POST /api/files/users.graphql query Users { users { id } }
		POST /repo/contents/src/users.gql query Users { users { id } }
		POST /api/files/graphql/users.txt query Users { users { id } }
		POST /api/graphql/file?path=users.graphql query Users { users { id } }
		POST /api/alert?name=Users {"query":"query Users { users { id } }"}
		POST /api/graphql/alert?name=Big&enabled=true {"query":"query Users { users { id } }"}
		POST /api/graphql-webhook?target=/hook {"query":"subscription { orders { id } }"}
		POST /api/alerts/42/condition {"query":"{ users { id } }"}
		POST /api/reports/42/query {"query":"{ users { id } }"}
		POST /api/alerts {"query":"query Alerts { alerts { id } }"}
		POST /api/saved-queries/Users {"query":"query Users { users { id } }"}
		POST /api/saved-queries/top-ten {"query":"{ users { id } }"}
		POST /api/menus {"query":"{ pages { id } }"}
		POST /ajax.php {"title":"Users","id":4,"query":"{ users { id } }"}
		POST /ajax.php?add=1 {"query":"{ users { id } }"}
		POST /api/alert?enabled {"query":"{ users { id } }"}
		POST /graphql mutation { refresh(id: 1) { id } }
		POST /graphql mutation { star(tag: "a") { id } heartbeat }
		POST /graphql {"query":"mutation { heartbeat { id } star(tag: 1) { id } }"}
		POST /api/stylesheet { color: red }
		POST /ajax.php?action=save {"query":"{ sales { sum } }"}
		POST /ajax.php {"action":"save","query":"{ sales { sum } }"}
		POST /api/reports/4?save=1 {"query":"{ sales { sum } }"}
		POST /api/reports/4 {"title":"Sales","query":"query by region"}
		POST /api/list {"name":"Groceries"}
		POST /api/list
		POST /wish_list id=4
		POST /api/saved-search {"q":"a"}
		POST /api/search {"q":"a","save":true}
		POST /api/webhooks {"method":"get","url":"/x"}
		POST /items/4/delete action=list
		POST /api/webhooks/7/ping
		PUT /api/search {"q":"a"}
		POST /newsletter/subscribe
		POST /api/settings {"newsletter":true}
		PUT /api/preferences {"sidebarCollapsed":true,"email":"a@b.test"}
		PATCH /api/messages/4 {"read":true,"folder":"spam"}
		PATCH /api/messages/4 {"read":false}
		POST /?_task=mail&_action=mark _uid=4&_flag=flagged
		DELETE /api/presence
		GET /item?id=4&_delete=x
		GET /item?_unlock=4
		GET /item?id=4&_wpnonce=e6f89dee15
		GET /item?id=4&sesskey=Ab3dE
		SOCKET /ws 42["move",{"id":4}]
		SOCKET /ws {"type":"subscribe","payload":{"query":"mutation { star(id: 1) }"}}
		SOCKET /ws {"type":"rename","name":"ping"}
		SOCKET /ws 17:4
		PIXEL /qty.php?line=4&n=9`)
}

func TestStakesAreNeverAllowedForGood(t *testing.T) {
	for line, want := range map[string]Stake{
		`DELETE /api/tags/4`: Deletion, `POST /api/mail/4/trash`: Deletion, `PATCH /api/mail/4 {"deleted":true}`: Deletion,
		`POST /?_action=move _target=Trash`: Deletion, `POST /graphql {"query":"mutation { removeTag(id: 1) }"}`: Deletion,
		`POST /graphql mutation { deleteUser(id: 1) { id } }`: Deletion, `POST /graphql mutation { addTag(id: 1) { id } }`: "",
		`POST /graphql {"query":"mutation { addTag(id: 1) { id } gone: deleteUser(id: 1) }"}`: Deletion,
		`POST /api/charges`: Payment, `POST /x {"amount":5}`: Payment, `POST /api/issues/4/comments {"body":"a"}`: Message,
		`POST /x to=a@b.test`: Message, `SOCKET /ws 42["chat message","hi"]`: Message,
		`POST /api/messages/4/star`: "", `PATCH /api/tasks/4 {"done":true,"deleted":false}`: "",
	} {
		_, isOffered := LikeOf(sent(line))
		if got := StakeOf(sent(line)); got != want || isOffered != (want == "") {
			t.Errorf("%s: stake %q, offered %v; want %q", line, got, isOffered, want)
		}
	}
}

func TestLoggingOutHidesNoDeletion(t *testing.T) {
	for name, want := range map[string]Stake{
		"Log out": "", "Abmelden": "", "Delete account and log out": Deletion, "Disconnect and remove": Deletion,
		"Konto löschen und abmelden": Deletion,
	} {
		if got := StakeOf(Action{Kind: Control, Name: name}); got != want {
			t.Errorf("%q: stake %q, want %q", name, got, want)
		}
	}
}

func TestLikeMeansTheSameOperationOnAnyRecord(t *testing.T) {
	like := func(line string) Like {
		got, _ := LikeOf(sent(line))
		return got
	}
	first := like("POST /tasks/4 action=star&on=1")
	for line, want := range map[string]bool{
		"POST /tasks/19 action=star&on=0": true, "POST /tasks/4 action=close&on=1": false,
		"POST /tasks/4 action=star&on=1&owner=2": false, "PUT /tasks/4 action=star&on=1": false, "POST /users/4 action=star&on=1": false,
	} {
		if reflect.DeepEqual(like(line), first) != want {
			t.Errorf("%s: want alike = %v", line, want)
		}
	}
}

func TestOnlyAPlainYesConfirms(t *testing.T) {
	for name, want := range map[string]bool{
		"Yes": true, "OK": true, "Confirm": true, "Delete": true, "Yes, delete it": true, "Remove permanently": true, "Delete file": true,
		"Delete all": false, "Delete and logout": false, "No": false, "Cancel": false, "Pay": false, "Delete account": false, "": false,
	} {
		if Confirms(Action{Name: name}, "Delete file", Deletion) != want {
			t.Errorf("%q: want %v", name, want)
		}
	}
}

func TestAGetForACommandAsks(t *testing.T) {
	for _, c := range [][3]string{{"Clock in", "/punch.php", "confirm"}, {"Clock in", "/status", "allow"}, {"Details", "/punch.php", "allow"}} {
		a := sent("GET " + c[1])
		a.Name, a.Sent.ByControl = c[0], true
		if got := Judge(a).Verdict; string(got) != c[2] {
			t.Errorf("%v: got %s", c, got)
		}
	}
}

func TestAnEditedDocumentKeepsTheStakeOfItsAddress(t *testing.T) {
	for address, want := range map[string]Stake{"/api/draft/7?send=1": Message, "/api/draft/7?delete=1": Deletion, "/api/draft/7?lang=en": ""} {
		a := sent("PUT " + address + ` {"text":"x","amount":5}`)
		a.Sent.Edits = []Edit{{Keys: []string{"text"}, Value: "x"}}
		_, isOffered := LikeOf(a)
		if got := StakeOf(a); got != want || isOffered != (want == "") {
			t.Errorf("%s: stake %q, offered %v; want %q", address, got, isOffered, want)
		}
	}
}

func TestAnUnchangedSaveAsksIfItDoesMoreThanSave(t *testing.T) {
	for _, c := range []struct {
		name, address string
		want          policy.Verdict
	}{
		{"Save", "/api/state", policy.Allow},
		{"Save", "/api/doc/7?lang=en", policy.Allow},
		{"", "/api/invoices/7/send", policy.Confirm},
		{"", "/api/orders/7/pay", policy.Confirm},
		{"", "/api/orders/7/approve", policy.Confirm},
		{"", "/api/doc/7?delete=1", policy.Confirm},
		{"", "/api/draft/7?send=1", policy.Confirm},
		{"Send", "/api/state", policy.Confirm},
	} {
		a := sent("PUT " + c.address + ` {"comments":["a"],"amount":5}`)
		a.Name = c.name
		a.Sent.Unchanged = true
		if got := Judge(a); got.Verdict != c.want {
			t.Errorf("%v: got %s (%s)", c, got.Verdict, got.Rule)
		}
	}
}

func TestABodyWithManyKeysIsReadInLinearSpace(t *testing.T) {
	allocated := func(keys int) uint64 {
		var body strings.Builder
		for i := range keys {
			fmt.Fprintf(&body, `"k%d":"text",`, i)
		}
		action := Action{Destination: &url.URL{Path: "/texts"}, Sent: Sent{Body: "{" + body.String() + `"last":1}`}}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		readOperations(action)
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	allocated(1) // loads the word lists
	if few, many := allocated(500), allocated(5000); many > 30*few {
		t.Errorf("500 keys took %d bytes, and 5,000 took %d", few, many)
	}
}

func TestABatchDoesNotCopyItsAddressForEachOperation(t *testing.T) {
	const operations, inAddress = 5000, 40
	a := sent("POST /points?" + strings.Repeat("k=v&", inAddress) + " [" + strings.Repeat(`{"x":1},`, operations) + `{"deleted":true}]`)
	held := 0
	for _, op := range readOperations(a) {
		held += len(op.parameters)
	}
	if held > 2*operations {
		t.Errorf("%d operations hold %d parameters", operations, held)
	}
	if got := StakeOf(a); got != Deletion {
		t.Errorf("the last operation deletes, and the stake is %q", got)
	}
}
