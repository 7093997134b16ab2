package demo

import (
	"net/mail"
	"net/url"
	"strings"
)

// The one account, which the login page shows.
const (
	User     = "demo"
	Password = "open-sesame"
)

// savedAddress fills in the checkout for a visitor who has logged in.
var savedAddress = url.Values{
	"full_name": {"Demo Customer"}, "email": {"demo@example.com"},
	"address": {"1 Example Street"}, "city": {"Exampleton"}, "postcode": {"12345"}, "country": {"US"},
}

func (v *visit) showLogin() {
	v.show("login.html", "Log in", struct{ Name, Password string }{User, Password})
}

func (v *visit) logIn() {
	v.require(strings.EqualFold(v.Value("username"), User) && v.Value("password") == Password,
		"The user name or password is wrong.")
	if v.Problems != nil {
		v.showLogin()
		return
	}
	v.LoggedIn = true
	v.redirect("/", "Welcome back, "+User+"!")
}

func (v *visit) logOut() {
	v.LoggedIn = false
	v.redirect("/", "You have been logged out.")
}

func (v *visit) showContact() { v.show("contact.html", "Contact us", nil) }

func (v *visit) sendMessage() {
	v.requireText("name", "your name")
	v.requireEmail()
	v.requireText("message", "a message")
	// People never see the website field, so whatever fills it is a robot.
	v.require(v.Value("website") == "", "Your message looks like spam and was not sent.")
	if v.Problems != nil {
		v.showContact()
		return
	}
	v.redirect("/contact", "Thank you for your message. We reply within five working days.")
}

func (v *visit) showTerms() { v.show("terms.html", "Terms of sale", nil) }

func (v *visit) requireText(field, what string) {
	v.require(strings.TrimSpace(v.Value(field)) != "", "Please enter "+what+".")
}

func (v *visit) requireEmail() {
	_, err := mail.ParseAddress(v.Value("email"))
	v.require(err == nil, "Please enter a valid e-mail address.")
}
