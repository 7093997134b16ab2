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

// Each page holds the string at every %. What an agent could read of it must not, or must, hold the string.
func TestARandomStringNearTalkOfSecretsIsMaskedEverywhere(t *testing.T) {
	const hex, key, seed = "5d1c9e07ab3f4862c0de71f95a24b83e6c0d97f1", "q7Lm2XvB9rTz4KpW8nYc", "ONSWG4TFOQQHGZLFMQQGM33SEB2GK43U"
	const uuid = "0b6f3c52-91de-4a07-8c3b-5e2f7a19d4c6"
	for _, c := range []struct {
		value, markup string
		isSecret      bool
	}{
		{hex, `<div role=status>Your token is ready. It is shown once, so copy it now.</div><div role=status>%</div>`, true},
		{seed, `<img alt=% src=qr.png><p>Without a camera, enter the secret: %`, true},
		{seed, `<img alt=% src=qr.png><p>Scan this QR code with your authenticator.`, true},
		{"k8w2v7x1z5", `<b>* API key</b> <code>%</code>`, true},
		{"Qm3x 9fLp T2vb 8HcW zR4n K7dy", `<label>Your new password for Backups is: <input readonly value="%"></label>`, true},
		{"onsw g4tf oqqh gzlf mqqg m33s", `<p>Or enter the plain text key: <code>%</code>`, true},
		{key, `<h2>Zugangsschlüssel</h2><p>` + strings.Repeat("Bitte gut aufbewahren. ", 40) + `<pre>%</pre><a href=/x title=%>Hilfe</a>`, true},
		{key, `<p>%<p>Keep this key to yourself.`, true},
		{key, `<p>新しいトークンを作成しました。<p>%`, true},
		{key, `<textarea name=c>{"stripe": {"signingKey": "%"}}</textarea>`, true},
		{"wJ8r/UtnF+EMI7K7MDENG/bPxRf1CYzq3xK2p9Lw", `<pre>export STORAGE_KEY=%</pre>`, true},
		{"x7#Kd9!mQ2$vLp8^Zr", `<p>We generated a password for you.<p>%`, true},
		{key, `<table><tr><th>App<th>Key<th>Id<tr><td>` + strings.Repeat("long ", 100) + `<td>%<td>7</table>`, true},
		{key, `<input value=MAIL_TOKEN> <input value=%>`, true},
		{uuid, `<p>Here is your API key. Copy it.<p>%`, true},
		{"4f7kq-9x2mz", `<h3>Recovery codes</h3><p>Print these.</p><ul><li>a1b2c-3d4e5<li>%</ul>`, true},
		{key, `<p>Your calendar's private key is in this address: https://site.test/cal/%.ics`, true},
		{"hunter22x", `<p>Password: %<p><img alt="% again">`, true},

		{hex, `<p>Fix the token refresh <a href=/r/commit/%>%</a>`, false},
		{hex[:10], `<table><tr><th>Message<th>SHA1<tr><td>Rotate API key<td>%</table>`, false},
		{hex, `<h1>Rotate the API key</h1><p>commit <code>%</code>`, false},
		{key, `<h1>API keys</h1><dl><dt>Client ID<dd>%</dl>`, false},
		{key, `<h1>SSH keys</h1><p>SHA256:%`, false},
		{"7F3K9Q2MX8", `<p>Choose a password to track it. Order number: <b>%</b>`, false},
		{uuid, `<h1>Tokens</h1><table><tr><th>Id<th>Name<tr><td>%<td>Deploy token</table>`, false},
		{key, `<nav><a href=/k>API keys</a></nav><h1>Parcel</h1><p>%`, false},
		{"getUserAccessTokenById", `<p>The token comes from <code>%</code>`, false},
		{"keep this safe from harm", `<p>Your key: %`, false},
		{"report-2027-q1-final.pdf", `<h1>Key figures</h1><p>%`, false},
		{hex[:24], `<input type=hidden name=draft value=%><p>Draft %`, false},
	} {
		form := readForm(t, strings.ReplaceAll(c.markup, "%", c.value))
		if got := form.index.Redactor.Text("an echo of " + c.value); strings.Contains(got, c.value) == c.isSecret {
			t.Errorf("%s: %s", c.markup, got)
		}
	}
}

func TestAKeyPrintedAsARowOfElementsIsOneString(t *testing.T) {
	form := readForm(t, `<p>Setup key <span>ONSW</span><span>G4TF</span><span>OQQH</span><span>GZLF</span>`)
	if got := form.index.Redactor.Text(form.Element.Text()); got != "Setup key "+secrets.Mask {
		t.Errorf("got %q", got)
	}
}

func TestAHiddenValueIsReadableOnlyAsARecordsAddress(t *testing.T) {
	const id = "65a1f0c29b7e4d38a6c51e07"
	got := readForm(t, `<input type=hidden name=draft value=`+id+`>`).index.Redactor.Text("/notes/" + id + " /reset/" + id + " " + id)
	if want := "/notes/" + id + " /reset/[redacted] [redacted]"; got != want {
		t.Errorf("got %q", got)
	}
}
