package agent_test

import (
	"strings"
	"testing"

	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
	"webmcpd/testsites/sites/demo"
)

func TestAgentShopsAndHandsTheCardToThePerson(t *testing.T) {
	t.Parallel()
	browser.EachMode(t, func(t *testing.T, tab *browser.Tab) {
		site := front.Serve(t, demo.New())
		tab.Goto(site.URL)

		found := tab.Expect("navigating", tab.ToolLike("search"), args{"q": "photo"})
		contains(t, found.JSON(), "Digital Camera 2.1 MP", "/product?id=camera", "$149.00")
		tab.AwaitNavigation()

		adding := tab.Start("add_to_cart", args{"row": "Digital Camera 2.1", "submit": "Add to cart"})
		contains(t, tab.Panel().Text(), "Add to cart", "Digital Camera 2.1 MP")
		if writes := site.Writes(); len(writes) != 0 {
			t.Fatalf("sent before approval: %v", writes)
		}
		tab.Panel().Approve()
		contains(t, adding.Wait().Status(), "navigating")
		tab.AwaitNavigation()
		context := tab.Expect("ok", "get_page_context", nil)
		contains(t, context.Object("last_action").JSON(), `"status":"done"`, "add_to_cart")
		contains(t, strings.Join(context.Strings("messages"), " "), "Digital Camera")

		tab.Goto(site.URL + "/checkout")
		checkout := tab.Tool(tab.ToolLike("checkout", "order"))
		lacks(t, strings.ToLower(checkout.InputSchema.JSON()), "card", "cvc", "csrf", "expir")
		prepared := tab.Expect("prepared", checkout.Name, args{
			"full_name": "Demo Shopper", "email": "demo@example.test", "address": "1 High Street", "city": "Leeds", "postcode": "LS1 1AA",
			"country": "United Kingdom", "terms": true, "submit": "Place order",
		})
		contains(t, prepared.JSON(), "Card number")
		tab.WaitForShadowText("webmcpd-notices", "sent")
		if got := len(site.Writes()); got != 1 {
			t.Fatalf("%d writes, want only the cart's", got)
		}

		tab.Type("#card_number", demo.TestCard)
		tab.Type("#card_expiry", "12/39")
		tab.Type("#card_cvv", "737")
		card := tab.Expect("ok", "read_target", args{"ref": tab.Find("card number")})
		contains(t, card.JSON(), `"filled":true`)
		lacks(t, card.JSON()+site.Log()+site.Audit(), demo.TestCard)

		tab.Navigation(func() { tab.Click("[value='Place order']") })
		order := site.Writes()[1].Form
		if order.Get("card_number") != demo.TestCard || order.Get("country") != "GB" || order.Get("full_name") != "Demo Shopper" {
			t.Errorf("the shop received %v", order)
		}
	})
}
