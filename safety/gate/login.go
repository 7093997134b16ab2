package gate

import (
	"net/url"
	"slices"
	"strings"

	"webmcpd/safety/secrets"
	"webmcpd/safety/words"
)

var loginWords = words.Load("login")

// The classes of login.txt.
const (
	login         = "login"
	contrary      = "contrary"
	userName      = "user name"
	email         = "email"
	incidental    = "incidental"
	buttonName    = "button"
	session       = "session"
	shortPassword = "short password"
)

const (
	// mostOthers leaves room for a company, a language and the search box of a page that is all one form.
	mostOthers = 8
	// longestCaption is the longest value that may be a button's caption or a command.
	longestCaption = 40
)

// loginEvidence is what a request's names and values say about its purpose.
type loginEvidence struct {
	passwords, shortPasswords, codes, userNames, others int
	saysLogin, saysOtherwise                            bool
	// ordersLogin is set by a command or button, and pageSaysOtherwise by the name of the page that the form is on.
	ordersLogin, pageSaysOtherwise bool
}

// isLoginRequest reports whether a POST only signs somebody in. Many other forms ask for
// a password too, so one is not enough: the request must speak of logging in, or
// hold nothing but a user name beside it, and must speak of nothing else.
func isLoginRequest(r Outgoing) bool {
	var e loginEvidence
	e.readPage(r.Action.Path)
	for name, values := range r.Params {
		for _, value := range values {
			e.weigh(name, value, slices.Contains(r.Passwords, name))
		}
	}
	if e.saysLogin && e.passwords == 0 {
		e.passwords = e.shortPasswords
	} else {
		e.others += e.shortPasswords
	}
	// A login box may be on any page, and be sent to it.
	isOtherForm := e.saysOtherwise || e.pageSaysOtherwise && !e.ordersLogin
	if isOtherForm || e.passwords > 1 || e.others > mostOthers {
		return false
	}
	if e.saysLogin {
		return e.passwords+e.codes > 0
	}
	return e.passwords == 1 && e.userNames == 1 && e.others == 0 && !Acts(&url.URL{Path: r.Action.Path})
}

func (e *loginEvidence) read(text string) {
	said := readWith(loginWords(), words.Split(text))
	e.saysLogin = e.saysLogin || said.has(login, session)
	e.saysOtherwise = e.saysOtherwise || said.has(contrary)
}

func (e *loginEvidence) readPage(text string) {
	said := readWith(loginWords(), words.Split(text))
	e.saysLogin = e.saysLogin || said.has(login, session)
	e.pageSaysOtherwise = e.pageSaysOtherwise || said.has(contrary)
}

func (e *loginEvidence) weigh(name, value string, isPassword bool) {
	secret := secrets.Classify(secrets.Field{Type: "text", Name: name, WasPassword: isPassword})
	isCommand := classOfKey(name) == commandKey || loginWords().Has(name, buttonName, login)
	e.ordersLogin = e.ordersLogin || isCommand && loginWords().Whole(value) == login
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
	case articleWords().Whole(name) == titleKey && len(value) <= longestCaption:
		e.others++
		e.readPage(value)
	case loginWords().Whole(name) == shortPassword:
		e.shortPasswords++
	case loginWords().Whole(name) == login, loginWords().Whole(name) == session:
		// It is the button, or the name with which the person logs in.
		e.saysLogin = true
	case isIdentity(name, userName):
		e.userNames++
		e.read(name)
	case isIdentity(name, email):
		e.others++
		e.read(name)
	default:
		if !loginWords().Has(name, buttonName) {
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
	said := phrase{words: words.Split(name)}
	said.matches = loginWords().Find(said.words)
	return said.endsWith(class)
}

// NamesLogin reports the name of a link or button that logs in, such as "Sign in" or "Log in / Register".
func NamesLogin(name string) bool {
	first, _, _ := strings.Cut(strings.ReplaceAll(name, " or ", "/"), "/")
	return loginWords().Whole(first) == login
}

// NamesLogout reports a name or address that speaks of logging out.
func NamesLogout(text string) bool { return stakeWords().Has(text, ending) }
