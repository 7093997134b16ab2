package demo

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	maxOrders = 20
	// TestCard is the only card accepted, so that nobody is tempted to type a real one.
	TestCard = "4111111111111111"

	processing = "Processing"
)

var (
	cardExpiry   = regexp.MustCompile(`^(0[1-9]|1[0-2])/\d\d$`)
	securityCode = regexp.MustCompile(`^\d{3}$`)
)

type order struct {
	Number int
	Placed time.Time
	Lines  cart
	Status string
}

// CanCancel reports whether the order is still in the warehouse.
func (o *order) CanCancel() bool { return o.Status == processing }

// earlierOrders gives every visitor something to look up and something to cancel.
func earlierOrders() []*order {
	now := time.Now()
	return []*order{
		{1042, now.AddDate(0, 0, -1), cart{{productByID("fax-machine"), 1}, {productByID("envelopes"), 2}}, processing},
		{1041, now.AddDate(0, -1, 0), cart{{productByID("modem"), 1}}, "Delivered"},
	}
}

func (v *visit) showCheckout() {
	if len(v.Cart) == 0 {
		v.redirect("/cart", "Please add something to your cart before you check out.")
		return
	}
	if v.LoggedIn && v.Problems == nil {
		v.r.Form = savedAddress
	}
	v.show("checkout.html", "Checkout", nil)
}

func (v *visit) placeOrder() {
	v.requireText("full_name", "your name")
	v.requireEmail()
	v.requireText("address", "your street address")
	v.requireText("city", "your town or city")
	v.requireText("postcode", "your postcode")
	v.requireText("country", "your country")
	v.require(strings.ReplaceAll(v.Value("card_number"), " ", "") == TestCard, "The card was declined. Please use the test card.")
	v.require(cardExpiry.MatchString(v.Value("card_expiry")), "Please give the expiry date as MM/YY.")
	v.require(securityCode.MatchString(v.Value("card_cvv")), "Please enter the three-digit security code.")
	v.require(v.Value("terms") != "", "Please accept the terms of sale.")
	if v.Problems != nil || len(v.Cart) == 0 {
		v.showCheckout()
		return
	}
	placed := &order{v.Orders[0].Number + 1, time.Now(), v.Cart, processing}
	v.Orders = append([]*order{placed}, v.Orders[:min(len(v.Orders), maxOrders-1)]...)
	v.Cart = nil
	v.redirect("/orders", fmt.Sprintf("Thank you! Order %d has been placed, for %s.", placed.Number, placed.Lines.Total()))
}

func (v *visit) showOrders() { v.show("orders.html", "Your orders", nil) }

func (v *visit) cancelOrder() {
	i := slices.IndexFunc(v.Orders, func(o *order) bool { return strconv.Itoa(o.Number) == v.Value("order") })
	v.require(i >= 0 && v.Orders[i].CanCancel(), "That order cannot be cancelled.")
	if v.Problems != nil {
		v.showOrders()
		return
	}
	v.Orders[i].Status = "Cancelled"
	v.redirect("/orders", fmt.Sprintf("Order %d has been cancelled.", v.Orders[i].Number))
}
