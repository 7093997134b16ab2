package secrets

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestMain(m *testing.M) {
	flag.Set("rapid.seed", "1")
	flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

func TestFieldsAreClassifiedByNameOrLabel(t *testing.T) {
	for want, texts := range map[Secret]string{
		Password: "passwd|user_pass|newPassword2|pwd|PIN|Benutzerkennwort|Mot de passe|Contraseña|Senha|Wachtwoord|Hasło|Введите пароль|Şifreniz|Lösenord|" +
			"新しいパスワード|登录密码|비밀번호를 입력|كلمة المرور|Email password|Password (min. length 8)",
		Card: "cardnumber|cc-num|ccNumber|CVV2|card_cvc|Security code|Code (CVC)|exp_month|Kreditkartennummer|Numéro de carte|Número de tarjeta|" +
			"Номер карты|Kart numarası|カード番号|银行卡号|카드번호|رقم البطاقة|Expiry MM/YY",
		OneTimeCode: "otp|2fa_code|Enter the 6-digit code we sent to your phone|Bestätigungscode|Код подтверждения|验证码|One-time password",
		Token:       "apikey|api_key|APIKey|client_secret|accesstoken|Private key|Clé API|APIキー|csrfmiddlewaretoken",
		BankAccount: "IBAN|Kontonummer",
		NationalID:  "ssn|Social Security Number|PESEL|身份证号码",
		"": "author|passenger|compass|postcode|zip code|coupon code|keywords|sort key|gift message|shipping|secretary|Boarding pass|cc|" +
			"token_name|password_length|Card type|expiry|spinner|Passagier|Postleitzahl|meta_key|Key|Discount code|max_tokens|" +
			"Email (we send your password here)|Email address to which we send your password|郵便番号|Автор|Tracking number|Card message|Days in advance to warn of an expiring password",
	} {
		for text := range strings.SplitSeq(texts, "|") {
			for _, f := range []Field{{Type: "text", Name: text}, {Type: "text", Name: "f1", Label: text}} {
				if got := Classify(f); got != want {
					t.Errorf("Classify(%+v) = %q, want %q", f, got, want)
				}
			}
		}
	}
}

func TestTypeAndAutocompleteOutrankWords(t *testing.T) {
	for f, want := range map[Field]Secret{
		{Type: "password", Name: "author"}:                     Password,
		{Type: "text", WasPassword: true}:                      Password,
		{Type: "password", Name: "cvv"}:                        Card,
		{Type: "file"}:                                         File,
		{Type: "text", Autocomplete: "billing CC-Number"}:      Card,
		{Type: "tel", Autocomplete: "one-time-code"}:           OneTimeCode,
		{Type: "select", Name: "card_exp_year"}:                Card,
		{Type: "select", Label: "Password encryption"}:         "",
		{Type: "checkbox", Label: "Show password"}:             "",
		{Type: "radio", Label: "Credit card"}:                  "",
		{Type: "search", Label: "Search tokens"}:               "",
		{Type: "text", Name: "pincode", Label: "Postal code"}:  "",
		{Type: "text", Label: "Expiry", Placeholder: "MM/YY"}:  Card,
		{Type: "text", Label: "Started", Placeholder: "MM/YY"}: "",
	} {
		if got := Classify(f); got != want {
			t.Errorf("Classify(%+v) = %q, want %q", f, got, want)
		}
	}
}

func TestBareExpiryBelongsToACardOnlyBesideOne(t *testing.T) {
	expiry := Field{Type: "select", Name: "month", Label: "Gültig bis"}
	if got := ClassifyAll([]Field{{Type: "text", Name: "cardnumber"}, expiry, {Type: "text", Name: "city"}}); !slices.Equal(got, []Secret{Card, Card, ""}) {
		t.Errorf("beside a card: %q", got)
	}
	if got := ClassifyAll([]Field{{Type: "text", Name: "reason"}, expiry}); !slices.Equal(got, []Secret{"", ""}) {
		t.Errorf("without a card: %q", got)
	}
}

func TestLabelIsOneShortVisibleLine(t *testing.T) {
	for text, want := range map[string]string{
		"  Add\n\tto\u00a0cart ": "Add to cart", "a\u202eb\u200bc\x00d\U000e0041\uf1f8": "abcd", "exactly 12 c": "exactly 12 c",
		"thirteen char": "thirteen ch…", "ten letter word": "ten letter…", "日本語のとても長いラベルの例です": "日本語のとても長いラベ…",
	} {
		if got := Label(text, 12); got != want {
			t.Errorf("Label(%q) = %q, want %q", text, got, want)
		}
	}
}
