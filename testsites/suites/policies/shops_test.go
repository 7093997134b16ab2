package policies_test

import (
	"fmt"
	"net/http"
	"testing"
)

// These shops are mocks. They have the addresses, fields and class names that the platforms document, and no more.

func serveJSON(mux *http.ServeMux, pattern, contentType, body string) {
	mux.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		fmt.Fprint(w, body)
	})
}

func (v visit) wantQuery(path, want string) {
	v.t.Helper()
	received := v.site.ReceivedAt(path)
	if got := received[len(received)-1].URL.RawQuery; got != want {
		v.t.Errorf("%s was asked %s, want %s", path, got, want)
	}
}

func TestTheWooCommercePreset(t *testing.T) {
	mux := http.NewServeMux()
	serveJSON(mux, "/index.php", "application/json", `[{"id": 7, "name": "Sam&#8217;s hat", "permalink": "/product/hat/", "sku": "H",
		"prices": {"price": "1250", "currency_code": "EUR", "currency_minor_unit": 2}, "is_in_stock": true}]`)
	mux.Handle("/", pages(map[string]string{
		"/": `<link rel=EditURI href=/xmlrpc.php?rsd><nav><a href="/?add-to-cart=7">Hat</a></nav><p>Your key is wc_order_a1B2c3D4e5F6g.</p>
<form class=cart method=post action=/product/hat/><label>Quantity <input type=number name=quantity value=1></label><button name=add-to-cart value=7>Add to cart</button></form>`,
		"/cart/": `<form class=woocommerce-cart-form method=post action=/cart/><label>Quantity <input type=number name=cart[k][qty] value=1></label>
<label>Coupon <input name=coupon_code></label><button name=apply_coupon value=1>Apply coupon</button><button name=update_cart value=1>Update cart</button></form>`,
		"/checkout/": `<form name=checkout class="checkout woocommerce-checkout" method=post action=/checkout/>
<label>Town <input name=billing_city onchange="fetch('/?wc-ajax=update_order_review', {method: 'POST', body: 'city=' + this.value})"></label>
<fieldset class="wc-credit-card-form wc-payment-form"><label>Number <input name=gateway-n></label></fieldset><button id=place_order>Place order</button></form>`,
	}))
	v := open(t, mux, "presets: woocommerce")
	v.wantRecords("find_products", args{"query": "hat", "on_sale": true},
		"{'currency':'EUR','decimals':2,'in_stock':true,'name':'Sam’s hat','price':'1250','url':'/product/hat/'}")
	v.wantQuery("/index.php", "rest_route=/wc/store/v1/products&search=hat&on_sale=true")
	wantNone(t, v.Expect("ok", "read_target", v.ref("Your key")).JSON(), "a1B2c3")
	v.Decline("activate_target", v.ref("Hat"))
	v.Approve("navigating", "add_to_cart", args{"quantity": 2, "submit": "Add to cart"})
	v.AwaitNavigation()
	v.open("/cart/")
	v.Approve("navigating", "update_cart", args{"cart_k_qty": 3, "submit": "Update cart"})
	v.AwaitNavigation()
	v.open("/checkout/")
	v.Expect("refused", "set_field", args{"ref": v.Find("Number"), "value": "1"})
	v.Expect("prepared", "fill_checkout", args{"billing_city": "Leeds", "submit": "Place order"})
	v.wantWrites("/product/hat/ quantity=2&add-to-cart=7", "/cart/ cart%5Bk%5D%5Bqty%5D=3&coupon_code=&update_cart=1")
}

func TestTheWooCommercePresetCoversTheBlocks(t *testing.T) {
	const script = `<script>const send = (path) => fetch('/wp-json/wc/store/v1/' + path, {method: 'POST', body: '{}'})</script>`
	row := func(name string) string {
		return `<tr class=wc-block-cart-items__row><td><a href=/product/>` + name + `</a><td>
<input type=number class=wc-block-components-quantity-selector__input value=1 aria-label="Quantity of ` + name + ` in your cart." onchange="send('batch?` + name + `=' + this.value)">
<button class=wc-block-cart-item__remove-link onclick="send('batch?` + name + `=0')">Remove item</button>`
	}
	mux := http.NewServeMux()
	serveJSON(mux, "/index.php", "application/json",
		`[{"name": "Hat", "quantity": 2, "totals": {"line_total": "2500", "currency_code": "EUR", "currency_minor_unit": 2}}]`)
	mux.Handle("/", pages(map[string]string{
		"/": script + `<link rel=EditURI href=/xmlrpc.php?rsd><table><tr><th>Product<th>Total` + row("Hat") + row("Scarf") + `</table>
<form class=wc-block-components-totals-coupon__form><input aria-label="Enter code"><button type=submit>Apply</button></form>
<a class=wc-block-cart__submit-button href=/checkout/>Proceed to Checkout</a>`,
		"/checkout/": script + `<form class="wc-block-components-form wc-block-checkout__form"><label>City <input id=billing-city></label>
<button type=button class=wc-block-components-checkout-place-order-button onclick="send('checkout')">Place Order</button></form>
<button type=button onclick="send('checkout')">Quick</button>`,
	}))
	v := open(t, mux, "presets: woocommerce")
	v.Tool("apply_coupon")
	v.wantRecords("list_cart", nil, "{'currency':'EUR','decimals':2,'name':'Hat','quantity':2,'total':'2500'}")
	v.CallApproving("set_cart_quantity", args{"product": "Scarf", "quantity": 3})
	v.CallApproving("remove_from_cart", args{"product": "Hat"})
	v.open("/checkout/")
	v.Expect("prepared", "fill_checkout", args{"submit": "Place Order"})
	if result, asked := v.CallApproving("activate_target", args{"ref": "Quick"}); asked {
		t.Errorf("an agent was let to place the order: %s", result.JSON())
	}
	v.wantWrites("/wp-json/wc/store/v1/batch?Scarf=3 {}", "/wp-json/wc/store/v1/batch?Hat=0 {}")
}

func TestTheShopifyPreset(t *testing.T) {
	mux := http.NewServeMux()
	serveJSON(mux, "/search/suggest.json", "application/json",
		`{"resources": {"results": {"products": [{"title": "Hat", "handle": "hat", "price": "12.50", "available": true, "url": "/products/hat", "vendor": "Sam"}]}}}`)
	serveJSON(mux, "/products/hat.js", "text/javascript", `{"title": "Hat", "variants": [{"id": 71, "title": "Small", "price": 1250, "available": false}]}`)
	serveJSON(mux, "/cart.js", "text/javascript",
		`{"token": "c1", "items": [{"title": "Hat - Small", "quantity": 2, "final_line_price": 2500, "url": "/products/hat?variant=71"}]}`)
	mux.Handle("/", pages(map[string]string{
		"/": `<form method=post action=/fr/cart/add><input type=hidden name=id value=71><label>Quantity <input type=number name=quantity value=1></label>
<button>Add to cart</button><div class=shopify-payment-button><button type=button>Buy it now</button></div></form><nav><a href=/cart/71:1>Offer</a></nav>`,
		"/cart": `<form method=post action=/cart><input type=number name=updates[] value=2><button name=update>Update</button><button name=checkout>Check out</button></form>`,
	}))
	v := open(t, mux, "presets: shopify")
	v.wantRecords("find_products", args{"query": "hat"}, "{'available':true,'handle':'hat','price':'12.50','title':'Hat','url':'/products/hat'}")
	v.wantQuery("/search/suggest.json", "q=hat&resources[type]=product&resources[limit]=10")
	v.wantRecords("list_variants", args{"handle": "hat"}, "{'available':false,'price':1250,'title':'Small'}")
	v.wantRecords("list_cart", nil, "{'quantity':2,'title':'Hat - Small','total':2500,'url':'/products/hat?variant=71'}")
	v.Decline("activate_target", v.ref("Offer"))
	v.Expect("prepared", "activate_target", v.ref("Buy it now"))
	v.Approve("navigating", "add_to_cart", args{"quantity": 2, "submit": "Add to cart"})
	v.AwaitNavigation()
	v.open("/cart")
	v.Expect("prepared", "activate_target", v.ref("Check out"))
	v.wantWrites("/fr/cart/add id=71&quantity=2")
}
