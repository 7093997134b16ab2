package simulation

import (
	"net/url"
	"slices"
	"strings"

	"webmcpd/safety/gate"
	"webmcpd/safety/secrets"
	"webmcpd/safety/words"
)

var loginWords = words.Load("login")

// The classes of login.txt.
const (
	login      = "login"
	contrary   = "contrary"
	userName   = "user name"
	email      = "email"
	incidental = "incidental"
	button     = "button"
)

const (
	// mostOthers leaves room for a company, a language and the search box of a page that is all one form.
	mostOthers = 8
	// longestCaption is the longest value that may be a button's caption or a command.
	longestCaption = 40
)

// evidence is what a request's names and values say about its purpose.
type evidence struct {
	passwords, codes, userNames, others int
	saysLogin, saysOtherwise            bool
}

// isLogin reports whether a POST only signs somebody in. Many other forms ask for
// a password too, so one is not enough: the request must speak of logging in, or
// hold nothing but a user name beside it, and must speak of nothing else.
func isLogin(r Request) bool {
	var e evidence
	e.read(r.Action.Path)
	for name, values := range r.Params {
		for _, value := range values {
			e.weigh(name, value, slices.Contains(r.Passwords, name) || name == "p" && value != "" && r.Params.Has("u"))
		}
	}
	if e.saysOtherwise || e.passwords > 1 || e.others > mostOthers {
		return false
	}
	if e.saysLogin {
		return e.passwords+e.codes > 0
	}
	return e.passwords == 1 && e.userNames == 1 && e.others == 0 && !gate.Acts(&url.URL{Path: r.Action.Path})
}

func (e *evidence) read(text string) {
	classes := loginWords().Classes(text)
	e.saysLogin = e.saysLogin || slices.Contains(classes, login)
	e.saysOtherwise = e.saysOtherwise || slices.Contains(classes, contrary)
}

func (e *evidence) weigh(name, value string, isPassword bool) {
	secret := secrets.Classify(secrets.Field{Type: "text", Name: name, WasPassword: isPassword})
	switch {
	case value == "" && !isPassword:
	case secret == secrets.Password:
		e.passwords++
		e.read(name)
	case secret == secrets.OneTimeCode:
		e.codes++
	case secret == secrets.Token, strings.HasPrefix(name, "__") && name != "__EVENTTARGET", loginWords().Has(name, incidental):
	case secret != "":
		e.saysOtherwise = true
	case loginWords().Whole(name) == login:
		// It is the button, or the name with which the person logs in.
		e.saysLogin = true
	case isIdentity(name, userName):
		e.userNames++
		e.read(name)
	case isIdentity(name, email):
		e.others++
		e.read(name)
	default:
		if !loginWords().Has(name, button) {
			e.others++
		}
		e.read(name)
		isCaption := len([]rune(value)) <= longestCaption
		if !strings.Contains(value, "/") && (isCaption || name == "__EVENTTARGET") {
			e.read(value)
		}
		e.saysOtherwise = e.saysOtherwise || !isCaption && strings.Count(value, " ") > 3
	}
}

// isIdentity goes by the end of a name, since frameworks put the form's name first.
func isIdentity(name, class string) bool {
	split := words.Split(name)
	matches := loginWords().Find(split)
	return len(matches) > 0 && matches[len(matches)-1].Class == class && matches[len(matches)-1].Last == len(split)-1
}
