package realapp

import (
	"strings"

	"webmcpd/testsites/harness/browser"
)

// LoginForm has a login page's path, and selectors for its fields and for proof of success.
type LoginForm struct{ Path, User, Password, LoggedIn string }

var loginForms = map[Kind]LoginForm{
	DokuWiki:  {"/doku.php?do=login", "#dw__login [name=u]", "#dw__login [name=p]", "a[href*='do=logout']"},
	MediaWiki: {"/index.php?title=Special:UserLogin", "[name=wpName]", "[name=wpPassword]", "#pt-logout"},
	WordPress: {"/wp-login.php", "#user_login", "#user_pass", "#wp-admin-bar-logout"},
	Adminer:   {"/?db=site", "[name='auth[username]']", "[name='auth[password]']", "#logout"},
	Redmine:   {"/login", "#username", "#password", "a.logout"},
	Gitea:     {"/user/login", "#user_name", "#password", "[data-url*='/user/logout']"},
	Roundcube: {"/", "#rcmloginuser", "#rcmloginpwd", "#messagelist tr.message"},
	Syncthing: {LoggedIn: "#folders .panel"},
	NodeRED:   {"/", "#node-dialog-login-username", "#node-dialog-login-password", ".red-ui-flow-node"},
}

// LoginForm describes the application's login page. Syncthing has none, and takes basic authentication.
func (a *App) LoginForm() LoginForm { return loginForms[a.Kind] }

// HomePath is the path of the page from which a person who is logged in starts.
func (a *App) HomePath() string {
	if a.Kind == Adminer {
		return "/?username=admin&db=site"
	}
	return "/"
}

// Login signs in as the administrator by typing into the login page, as a person would.
// publicURL is the origin to use: a proxy's, or the application's own.
func (a *App) Login(tab *browser.Tab, publicURL string) {
	a.t.Helper()
	if a.Kind == Syncthing {
		// Scripts cannot fetch from an address that holds credentials, so the page is loaded twice.
		tab.Goto(strings.Replace(publicURL, "://", "://"+User+":"+Password+"@", 1) + "/")
		tab.Goto(publicURL + "/")
	} else {
		a.fillLoginForm(tab, publicURL)
	}
	tab.WaitFor("document.querySelector(" + browser.Quote(a.LoginForm().LoggedIn) + ")")
}

func (a *App) fillLoginForm(tab *browser.Tab, publicURL string) {
	a.t.Helper()
	form := a.LoginForm()
	tab.Goto(publicURL + form.Path)
	if a.Kind == WordPress {
		// A timer moves the focus here, and would do so in the middle of the password.
		tab.WaitFor("document.activeElement.id === 'user_login'")
	}
	tab.Fill(form.User, User)
	tab.Fill(form.Password, Password)
	if a.Kind == NodeRED {
		tab.Press("Enter") // it signs in without loading a page
	} else {
		tab.Navigation(func() { tab.Press("Enter") })
	}
}
