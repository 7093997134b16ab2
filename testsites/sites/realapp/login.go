package realapp

import (
	"strings"

	"webmcpd/testsites/harness/browser"
)

// loginForm has a login page's path, and selectors for its fields and for proof of success.
type loginForm struct{ path, user, password, loggedIn string }

var loginForms = map[Kind]loginForm{
	DokuWiki:  {"/doku.php?do=login", "#dw__login [name=u]", "#dw__login [name=p]", "a[href*='do=logout']"},
	MediaWiki: {"/index.php?title=Special:UserLogin", "[name=wpName]", "[name=wpPassword]", "#pt-logout"},
	WordPress: {"/wp-login.php", "#user_login", "#user_pass", "#wp-admin-bar-logout"},
	Adminer:   {"/?db=site", "[name='auth[username]']", "[name='auth[password]']", "#logout"},
	Redmine:   {"/login", "#username", "#password", "a.logout"},
	Gitea:     {"/user/login", "#user_name", "#password", "[data-url*='/user/logout']"},
	Roundcube: {"/", "#rcmloginuser", "#rcmloginpwd", "#messagelist tr.message"},
	NodeRED:   {"/", "#node-dialog-login-username", "#node-dialog-login-password", ".red-ui-flow-node"},
}

// Login signs in as the administrator by typing into the login page, as a person would.
// publicURL is the origin to use: a proxy's, or the application's own.
func (a *App) Login(tab *browser.Tab, publicURL string) {
	a.t.Helper()
	if a.Kind == Syncthing {
		loginByBasicAuth(tab, publicURL)
		return
	}
	form := loginForms[a.Kind]
	tab.Goto(publicURL + form.path)
	if a.Kind == WordPress {
		// A timer moves the focus here, and would do so in the middle of the password.
		tab.WaitFor("document.activeElement.id === 'user_login'")
	}
	tab.Fill(form.user, User)
	tab.Fill(form.password, Password)
	if a.Kind == NodeRED {
		tab.Press("Enter") // it signs in without loading a page
	} else {
		tab.Navigation(func() { tab.Press("Enter") })
	}
	tab.WaitFor("document.querySelector(" + browser.Quote(form.loggedIn) + ")")
}

// loginByBasicAuth loads the page twice, since scripts cannot fetch from an address that holds credentials.
func loginByBasicAuth(tab *browser.Tab, publicURL string) {
	tab.Goto(strings.Replace(publicURL, "://", "://"+User+":"+Password+"@", 1) + "/")
	tab.Goto(publicURL + "/")
	tab.WaitFor("document.body.innerText.includes('Invoices')")
}
