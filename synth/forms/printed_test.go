package forms

import (
	"strings"
	"testing"

	"webmcpd/safety/secrets"
)

func TestAValueAfterASecretsNameIsMasked(t *testing.T) {
	const value = "Winter2019"
	for markup, isSecret := range map[string]bool{
		`<div><label>API key:</label><div class=readonly>%</div></div>`: true,
		`<p><b>Password</b><br>%`:                                                                         true,
		`<span>New password</span> <span>%</span>`:                                                        true,
		`<h3>Secret key</h3><pre>%</pre>`:                                                                 true,
		`<table><tr><td>Login:<td>ann<td>Password:<td>%</table>`:                                          true,
		`<table><tr><td>FTP-Passwort<td>:<td>%</table>`:                                                   true,
		`<table><tr><td>Password<td><font><b><tt><span><i>%</i></span></tt></b></font></table>`:           true,
		`<table><tr><th>Id<th>Name<th>Value<tr><td>2<td>smtp_password<td>%</table>`:                       true,
		`<table><tr><th>User<th>Password<tr><td>%<td>-</table>`:                                           false,
		`<table><tr><th>Id<th>Subject<th>Asset<tr><td>2<td>Expired password<td>%</table>`:                 false,
		`<h2>Change password</h2><p>%`:                                                                    false,
		`<a href=/p>Password</a> <b>%</b>`:                                                                false,
		`<label>Password <input type=password></label> <b>%</b>`:                                          false,
		`<p><b>Password expires</b> <i>%</i>`:                                                             false,
		`<p><span hidden>Password</span> <b>%</b>`:                                                        false,
		`<ul><li>Password<li>%</ul>`:                                                                      false,
		`<p>Password</p><hr><h2>%</h2>`:                                                                   false,
		`<table><tr><td>Password<td></td><td>%</table><table><tr><td>Password</table><p><i>%</i></table>`: false,
	} {
		form := readForm(t, strings.ReplaceAll(markup, "%", value))
		if text := form.Element.Text(); strings.Contains(text, value) == isSecret {
			t.Errorf("%s reads %q", markup, text)
		}
	}
}

func TestAFieldIsSecretByItsRowItsLookOrARunTogetherName(t *testing.T) {
	const grid = `<table><tr><th>Setting<th>Value<tr><td>`
	for markup, want := range map[string]secrets.Secret{
		grid + `smtp_password<td><input name=v></table>`:                               secrets.Password,
		grid + `Shop API key<td><input name=v></table>`:                                secrets.Token,
		grid + `password_length<td><input name=v></table>`:                             "",
		grid + `Reset password<td><input name=v></table>`:                              "",
		`<input name=a style="-webkit-text-security: disc">`:                           secrets.Password,
		`<input name=a style="-webkit-text-security: none">`:                           "",
		`<table><tr><td>PIN<td>4 digits: <input name=p></table>`:                       secrets.Password,
		`<table><tr><td>Password<td>Hint <input name=h> <input type=password></table>`: "",
		`<input name=txtpwd>`:   secrets.Password,
		`<input name=smtppass>`: secrets.Password,
		`<label>Compass bearing <input name=bypass></label><hr>`: "",
	} {
		if got := readForm(t, markup).Fields[0].Secret; got != want {
			t.Errorf("%s: got %q, want %q", markup, got, want)
		}
	}
}
