package realapp

import "webmcpd/testsites/harness/browser"

// loginForm has a login page's path, and selectors for its fields and for proof of success.
type loginForm struct{ path, user, password, loggedIn string }

var loginForms = map[Kind]loginForm{
	DokuWiki:  {"/doku.php?do=login", "#dw__login [name=u]", "#dw__login [name=p]", "a[href*='do=logout']"},
	MediaWiki: {"/index.php?title=Special:UserLogin", "[name=wpName]", "[name=wpPassword]", "#pt-logout"},
	WordPress: {"/wp-login.php", "#user_login", "#user_pass", "#wp-admin-bar-logout"},
	Adminer:   {"/?db=site", "[name='auth[username]']", "[name='auth[password]']", "#logout"},
}

// Login signs in as the administrator by typing into the login page, as a person would.
// publicURL is the origin to use: a proxy's, or the application's own.
func (a *App) Login(tab *browser.Tab, publicURL string) {
	a.t.Helper()
	form, ok := loginForms[a.Kind]
	if !ok {
		a.t.Fatalf("%s has no account", a.Kind)
	}
	tab.Goto(publicURL + form.path)
	if a.Kind == WordPress {
		// A timer moves the focus here, and would do so in the middle of the password.
		tab.WaitFor("document.activeElement.id === 'user_login'")
	}
	tab.Fill(form.user, User)
	tab.Fill(form.password, Password)
	tab.Navigation(func() { tab.Press("Enter") })
	tab.WaitFor("document.querySelector(" + browser.Quote(form.loggedIn) + ")")
}
