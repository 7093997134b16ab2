package api

import (
	"fmt"
	"net/http"
	"net/netip"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"webmcpd/synth/page"
)

const pageToKeep = `{"tool":"find_on_page","args":{"query":"heron"},"keep":true,"page":{"url":"http://example.com/a","prefix":"abc",
	"tree":[1,0,0,0, 2,1,16,0,-3,0, 0],"strings":["html","h1","Heron in port"]}}`

func patchCall(base, edits string) string {
	return fmt.Sprintf(`{"tool":"find_on_page","args":{"query":"heron"},"page":{"url":"http://example.com/a","prefix":"abc",
		"base":%q,"tree":[%s],"strings":[" and for sale"]}}`, base, edits)
}

func TestAKeptPageServesOnlyItsSenderAndOnlyForAWhile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		options := Options{ClientAddr: func(r *http.Request) netip.Addr { return netip.MustParseAddr(r.Header.Get("From")) }}
		a, replica := newAPI(t, options), newAPI(t, options)
		post := func(a *API, from, body string) (int, string) {
			got := send(a, "POST", Prefix+"call", body, "From", from)
			return got.Code, got.Body.String()
		}
		name := send(a, "POST", Prefix+"call", pageToKeep, "From", "192.0.2.1").Header().Get(keptHeader)
		patch := patchCall(name, "0,0,9, 1,-4,9,2")

		post(a, "192.0.2.2", strings.Replace(pageToKeep, `"keep":true`, `"forget":"`+name+`"`, 1))
		if code, body := post(a, "192.0.2.1", patch); code != 200 || !strings.Contains(body, "Heron in port and for sale") {
			t.Errorf("the sender got %d %s", code, body)
		}
		for _, edits := range []string{"5,0", "-1,0,0", "0,0,12", "0,-1,2", "0,0,11, 0,0,11, 0,0,11"} {
			if code, _ := post(a, "192.0.2.1", patchCall(name, edits)); code != http.StatusBadRequest {
				t.Errorf("edits %s: %d", edits, code)
			}
		}
		other, _ := post(a, "192.0.2.2", patch)
		unnamed, _ := post(a, "192.0.2.1", patchCall("another", "0,0,11"))
		elsewhere, _ := post(replica, "192.0.2.1", patch)
		time.Sleep(keptFor + time.Second)
		late, _ := post(a, "192.0.2.1", patch)
		if got := fmt.Sprint(other, unnamed, elsewhere, late); got != "409 409 409 409" {
			t.Errorf("another visitor, another name, another replica and a late call got %s", got)
		}
	})
}

func TestKeptPagesAreBoundedAndNeverPushedOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := &pageStore{pages: map[keptKey]*keptPage{}, sizes: map[netip.Prefix]int{}}
		owner := func(n int) pageOwner {
			return pageOwner{visitor: netip.MustParsePrefix(fmt.Sprintf("192.0.2.%d/32", n))}
		}
		first := store.keep(owner(0), &page.Snapshot{}, 1<<20)
		for n := range 200 {
			store.keep(owner(1+n/40), &page.Snapshot{}, 1<<20)
		}
		if store.size > maxKept || store.sizes[owner(1).visitor] > maxKeptPerVisitor || store.get(owner(0), first) == nil {
			t.Errorf("kept %d bytes: %v", store.size, store.sizes)
		}
		time.Sleep(keptFor + time.Second)
		synctest.Wait()
		if store.size+len(store.pages)+len(store.sizes) != 0 {
			t.Errorf("%d bytes outlived their time", store.size)
		}
	})
}
