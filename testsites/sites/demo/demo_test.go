package demo

import (
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
)

type visitor struct {
	t      *testing.T
	origin string
	client *http.Client
	token  string
}

func serve(t *testing.T) string {
	server := httptest.NewServer(New())
	t.Cleanup(server.Close)
	return server.URL
}

func newVisitor(t *testing.T, origin string) *visitor {
	jar, _ := cookiejar.New(nil)
	v := &visitor{t: t, origin: origin, client: &http.Client{Jar: jar}}
	v.token = v.get("/login").Find("[name=token]").AttrOr("value", "")
	return v
}

func (v *visitor) parse(response *http.Response, err error) *goquery.Document {
	v.t.Helper()
	if err != nil {
		v.t.Fatal(err)
	}
	defer response.Body.Close()
	page, err := goquery.NewDocumentFromReader(response.Body)
	if err != nil {
		v.t.Fatal(err)
	}
	return page
}

func (v *visitor) get(path string) *goquery.Document { return v.parse(v.client.Get(v.origin + path)) }

func (v *visitor) post(path, fields string) *goquery.Document {
	return v.parse(v.client.Post(v.origin+path, "application/x-www-form-urlencoded", strings.NewReader(fields+"&token="+v.token)))
}

func expect(t *testing.T, page *goquery.Document, selector, want string) {
	t.Helper()
	if got := page.Find(selector).Text(); !strings.Contains(got, want) || want == "" && got != "" {
		t.Errorf("%s says %q, want %q", selector, got, want)
	}
}

func TestCatalogueIsSearchedFilteredAndSorted(t *testing.T) {
	v := newVisitor(t, serve(t))
	for query, want := range map[string][]string{
		"q=CAMERAS":                             {"Digital Camera 2.1 MP"},
		"q=gramophone":                          nil,
		"category=Audio&sale=1&sort=price_desc": {"MP3 Player 128 MB", "Portable CD Player", "Studio Headphones"},
		"max_price=5&sort=price_asc":            {"Colour Film, 36 Shots", "Envelopes, Box of 100", "Floppy Disks, 10 Pack"},
	} {
		got := v.get("/search?" + query).Find(".product h3").Map(func(_ int, s *goquery.Selection) string { return s.Text() })
		if !slices.Equal(got, want) {
			t.Errorf("%s: %q", query, got)
		}
	}
	expect(t, v.get("/search?q="+url.QueryEscape("<b>bold</b>")), "h1", "<b>bold</b>")
}

func TestEveryProductHasAPageAndAPicture(t *testing.T) {
	v := newVisitor(t, serve(t))
	for _, item := range products {
		expect(t, v.get("/product?id="+item.ID), ".price", item.Price.String())
		if v.get("/pictures/"+item.ID).Find("path, circle").Length() == 0 {
			t.Errorf("%s has no drawing", item.ID)
		}
	}
	expect(t, v.get("/product?id=none"), "h1", "Page not found")
}

func TestCartBecomesAnOrder(t *testing.T) {
	v := newVisitor(t, serve(t))
	v.post("/cart/add", "id=stapler&quantity=1")
	expect(t, v.post("/cart/add", "id=mouse&quantity=2"), ".total", "$43.88")
	expect(t, v.post("/cart/add", "id=mouse&quantity=19"), ".error", "only 20")
	expect(t, v.post("/cart", "qty[mouse]=-1"), ".error", "from 0 to 20")
	expect(t, v.post("/cart", "qty[mouse]=4&qty[stapler]=0"), ".total", "$59.96")

	details := savedAddress.Encode() + "&card_expiry=01/30&card_cvv=123&terms=1&card_number="
	expect(t, v.post("/checkout", details+"1234"), ".error", "declined")
	expect(t, v.post("/checkout", details+TestCard), ".flash", "Order 1043 has been placed, for $59.96")
	expect(t, v.get("/orders"), ".flash", "")
	expect(t, v.post("/checkout", details+TestCard), "#content", "Your cart is empty")
}

func TestOnlyAnUnsentOrderOfOnesOwnIsCancelled(t *testing.T) {
	origin := serve(t)
	v, other := newVisitor(t, origin), newVisitor(t, origin)
	expect(t, v.post("/orders/cancel", "order=1041"), ".error", "cannot be cancelled")
	expect(t, v.post("/orders/cancel", "order=1042"), ".list", "Cancelled")
	other.token = v.token
	expect(t, other.post("/orders/cancel", "order=1042"), "h1", "Session expired")
	expect(t, other.get("/orders"), ".list", "Processing")
}

func TestLoggingOutNeedsTheToken(t *testing.T) {
	v := newVisitor(t, serve(t))
	expect(t, v.post("/login", "username=demo&password=wrong"), ".error", "wrong")
	home := v.post("/login", "username=demo&password="+Password)
	expect(t, v.get("/logout"), ".account", "Logged in")
	expect(t, v.get(home.Find(".account a").AttrOr("href", "")), ".flash", "logged out")
}

func TestFilledHoneypotStopsAMessage(t *testing.T) {
	v := newVisitor(t, serve(t))
	message := "name=demo&email=demo@example.com&message=Hello"
	expect(t, v.post("/contact", message), ".flash", "Thank you")
	expect(t, v.post("/contact", message+"&website=example.com"), ".error", "spam")
}

func TestSessionsAreBounded(t *testing.T) {
	all := newSessions()
	for range maxSessions + 10 {
		all.of(httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "/", nil))
	}
	if kept := all.byID.Len(); kept != maxSessions {
		t.Errorf("%d sessions are kept", kept)
	}
}
