package gate

import (
	"slices"

	"webmcpd/safety/secrets"
)

// waitsForPerson reports an empty secret or file that is required, or that
// belongs to a login or payment form.
func waitsForPerson(a Action) bool {
	if a.Form == nil {
		return false
	}
	return slices.ContainsFunc(a.Form.Entries, func(e Entry) bool {
		if e.Secret == "" || e.Filled || e.Type == "hidden" {
			return false
		}
		switch e.Secret {
		case secrets.Card:
			return true
		case secrets.Password, secrets.OneTimeCode:
			return e.Required || isLoginForm(a)
		case secrets.BankAccount:
			return e.Required || purposeOf(a, "payment")
		case secrets.Token, secrets.NationalID, secrets.File:
		}
		return e.Required
	})
}

// isLoginForm tells a form that is about its password from a profile or settings
// form, in which an empty password means "leave it as it is".
func isLoginForm(a Action) bool {
	const mostLoginFields, mostSignUpFields = 2, 10
	others, passwords := 0, 0
	for _, e := range a.Form.Entries {
		switch {
		case e.Secret == secrets.Password:
			passwords++
		case e.Secret == "" && e.isTyped():
			others++
		}
	}
	isBare := passwords <= 1 && others <= mostLoginFields && !purposeOf(a, "saving")
	saysLogin := loginWords().Has(a.Name+" "+a.Form.Hints, login) || purposeOf(a, "signing up")
	return isBare || others == 0 || others <= mostSignUpFields && saysLogin
}

func purposeOf(a Action, class string) bool {
	return purposeWords().Has(a.Name+" "+a.Form.Hints, class)
}
