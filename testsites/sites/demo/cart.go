package demo

import (
	"fmt"
	"slices"
	"strconv"
)

const (
	maxQuantity            = 20
	postage          cents = 495
	freePostageAbove cents = 5000
)

type line struct {
	*product
	Quantity int
}

// Total is the price of the line.
func (l line) Total() cents { return l.Price * cents(l.Quantity) }

type cart []line

// Count is the number of things in the cart.
func (c cart) Count() (count int) {
	for _, l := range c {
		count += l.Quantity
	}
	return count
}

// Subtotal is the price of the goods.
func (c cart) Subtotal() (sum cents) {
	for _, l := range c {
		sum += l.Total()
	}
	return sum
}

// Postage is the price of delivery.
func (c cart) Postage() cents {
	if c.Subtotal() > freePostageAbove {
		return 0
	}
	return postage
}

// Total is what the visitor pays.
func (c cart) Total() cents { return c.Subtotal() + c.Postage() }

func (v *visit) showCart() { v.show("cart.html", "Your cart", nil) }

func (v *visit) quantity(field string, least int) int {
	quantity, err := strconv.Atoi(v.Value(field))
	v.require(err == nil && quantity >= least && quantity <= maxQuantity,
		fmt.Sprintf("The quantity must be a whole number from %d to %d.", least, maxQuantity))
	return quantity
}

func (v *visit) addToCart() {
	item := productByID(v.Value("id"))
	if item == nil {
		v.notFound()
		return
	}
	quantity := v.quantity("quantity", 1)
	i := slices.IndexFunc(v.Cart, func(l line) bool { return l.product == item })
	v.require(i < 0 || v.Cart[i].Quantity+quantity <= maxQuantity, fmt.Sprintf("We can sell you only %d of each product.", maxQuantity))
	switch {
	case v.Problems != nil:
		v.showProduct()
		return
	case i < 0:
		v.Cart = append(v.Cart, line{item, quantity})
	default:
		v.Cart[i].Quantity += quantity
	}
	v.redirect("/cart", fmt.Sprintf("Added %d × %s to your cart.", quantity, item.Name))
}

func (v *visit) updateCart() {
	var updated cart
	for _, l := range v.Cart {
		// A line that another window added is not in this form.
		if field := "qty[" + l.ID + "]"; v.r.Form.Has(field) {
			l.Quantity = v.quantity(field, 0)
		}
		if l.Quantity > 0 {
			updated = append(updated, l)
		}
	}
	if v.Problems != nil {
		v.showCart()
		return
	}
	v.Cart = updated
	v.redirect("/cart", "Your cart has been updated.")
}

func (v *visit) removeFromCart() {
	v.Cart = slices.DeleteFunc(v.Cart, func(l line) bool { return l.ID == v.Value("id") })
	v.redirect("/cart", "The product has been removed from your cart.")
}
