package gate_test

import (
	"net/url"
	"strings"
	"testing"

	"webmcpd/policy"
	"webmcpd/safety/gate"
)

// stops judges "METHOD target body".
func stops(t *testing.T, p *policy.Policy, line string) bool {
	t.Helper()
	parts := append(strings.SplitN(line, " ", 3), "")
	address, err := url.Parse("http://site.test" + parts[1])
	if err != nil {
		t.Fatal(err)
	}
	params := policy.ParseParams(address.RawQuery + "&" + parts[2])
	return gate.SimulationStops(p, gate.Outgoing{Subject: policy.Subject{Method: parts[0], Action: address, Params: params}, HasBody: parts[2] != ""})
}

func want(t *testing.T, p *policy.Policy, stopped bool, lines ...string) {
	t.Helper()
	for _, line := range lines {
		if stops(t, p, line) != stopped {
			t.Errorf("%s: stopped is %v", line, !stopped)
		}
	}
}

func TestLoginsPass(t *testing.T) {
	want(t, policy.Default(), false,
		"POST /login email=a@b.example&password=x",
		"POST / username=new&password=x",
		"POST /index.php user=sam&pass=x&submit=Go",
		"POST /wp-login.php log=sam&pwd=x&wp-submit=Log In&redirect_to=/wp-admin/post-new.php&testcookie=1",
		"POST /users/sign_in utf8=✓&authenticity_token=abc&user[email]=a@b.example&user[password]=x&user[remember_me]=0&commit=Log in",
		"POST /admin/login/?next=/admin/user/add/ csrfmiddlewaretoken=abc&username=sam&password=x",
		"POST /j_security_check j_username=sam&j_password=x",
		"POST /Default.aspx __VIEWSTATE=abc&__EVENTTARGET=&ctl00$Login1$UserName=sam&ctl00$Login1$Password=x&ctl00$Login1$LoginButton=Log In",
		"POST /?_task=login _token=abc&_task=login&_action=login&_timezone=Europe/Berlin&_url=&_user=sam&_pass=x",
		"POST /user/login name=sam&pass=x&form_build_id=form-abc&form_id=user_login_form&op=Log in",
		"POST /konto benutzer=sam&kennwort=x&los=Anmelden",
		"POST /doku.php?id=start do=login&u=sam&p=x",
		"POST /login/verify otp=123456",
		"POST /doku.php?id=settings sectok=&id=settings&do=login&u=sam&p=x",
		"POST /doku.php/team:profile id=team:profile&do=login&u=sam&p=x",
		"POST /settings username=sam&password=x&submit=Log in",
		"POST /index.php?title=Special:UserLogin&returnto=Settings wpName=sam&wpPassword=x",
	)
}

func TestOtherFormsWithAPasswordAreStopped(t *testing.T) {
	want(t, policy.Default(), true,
		"POST /register username=sam&password=x",
		"POST /users email=a@b.example&password=x",
		"POST /users username=sam&email=a@b.example&password=x",
		"POST /login username=sam&password=x&password2=x",
		"POST /login?action=register username=sam&password=x",
		"POST /login username=sam&password=x&submit=Create account",
		"POST /auth/password new_password=x",
		"POST /account email=new@b.example&password=x",
		"POST /account/delete username=sam&password=x",
		"POST /admin/users username=sam&password=x&role=admin",
		"POST /konto benutzer=sam&kennwort=x&los=Registrieren",
		"POST /login username=sam&password=x&card_number=4111111111111111",
		"POST /login username=sam&password=x&_method=DELETE",
		"POST /guestbook user=sam&password=x&text=What a fine site this is, and how long I have read it",
		"POST /Order.aspx ctl00$Login1$UserName=sam&ctl00$Login1$Password=x&ctl00$btnSave=OK",
		"POST /login email=a@b.example&password=",
		"POST /settings username=sam&password=x",
		"POST /register login=sam&password=x&next=login",
		"POST /doku.php?id=login do=register&u=sam&pass=x",
		"PUT /login username=sam&password=x",
	)
}

func TestOnlyReadsPassWithoutAPolicy(t *testing.T) {
	want(t, policy.Default(), false, "GET /", "HEAD /about", "OPTIONS /api", "GET /search?q=delete", "GET /list?_method=get", "GET /rates?method=card",
		"GET /list.jsp;jsessionid=9F8E7D6C5B4A39281706F5E4D3C2B1A0", "GET /viewtopic.php?t=3&sid=9f8e7d6c5b4a39281706f5e4d3c2b1a0")
	want(t, policy.Default(), true, "GET /item.php?id=7;sure=1", "GET /period/close", "GET /clockin.php",
		"POST /contact", "DELETE /a", "PROPFIND /a", "GET /logout", "HEAD /item.php?action=delete&id=3",
		"GET /a/3?_method=put", "GET /a/3?.method=put", "GET /a/3?_HttpMethod=PATCH", "GET /a a=1")
}

func TestThePolicyNamesActionsAndWhatPasses(t *testing.T) {
	p, err := policy.Parse("policy.yaml", []byte(`
rules:
  - {match: {action: /x.cgi, params: {k: "1"}}, verdict: allow}
  - {match: {action: /x.cgi}, verdict: confirm}
  - {match: {action: /vote.php}, verdict: allow}
  - {match: {path: "/**"}, verdict: deny}
tools:
  - {name: write, match: {action: /contact}, verdict: prepare}
simulate:
  pass: [{action: /find, method: POST, without: [keep]}, {action: /logout}]`))
	if err != nil {
		t.Fatal(err)
	}
	want(t, p, false, "GET /x.cgi?k=1", "GET /about", "GET /contact", "POST /find q=a", "GET /logout")
	want(t, p, true, "GET /x.cgi?k=2", "HEAD /X.cgi", "GET /vote.php?id=3", "POST /find keep=1", "POST /find _method=DELETE", "POST /find/../save")
}

func TestAPagesTitleIsNoCommand(t *testing.T) {
	want(t, policy.Default(), false, "GET /doku.php?id=delete", "GET /doku.php?id=howto:delete&do=edit", "GET /index.php?title=Reset&action=history",
		"GET /core/shutdownDialogView.html", "GET /wiki/Delete", "GET /projects/shop/wiki/cancel", "GET /index.php/Approve", "GET /hilfe/l%C3%B6schen")
	want(t, policy.Default(), true, "GET /doku.php?id=start&do=delete", "GET /wiki/delete?id=7", "GET /wiki/Start/delete", "GET /index.php/purge",
		"GET /delete.php?id=abc", "GET /block.php?id=sam", "GET /x.php?action=frob&id=sam", "GET /index.php?title=Special:UserLogout",
		"GET /x.php?id=delete&item=7", "GET /delete-view.html", "GET /removeDialogView.html?id=7", "GET /account/delete", "GET /help/delete.php")
}
