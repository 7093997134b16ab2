package secrets

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

// In these samples, what is between « and » must be masked and the rest must stay.
var samples = []string{
	"Paid with «4111 1111 1111 1111» 12/29, «5555-5555-5555-4444», «378282246310005» and «3782 822463 10005».",
	"Row 7 «4111111111111111» 2027",
	"Order 4111111111111112, ISBN 978-3-16-148410-0, EAN 4006381333931, +49 30 1234 5678, 555-123-4567, 1798873813000, 20270102071251",
	"IBAN «DE89 3704 0044 0532 0130 00» or «GB82WEST12345698765432» but not DE89 3704 0044 0532 0130 01",
	"«078-05-1120» «AB 12 34 56 C» «12345678Z» «529.982.247-25» «811228-9874» «11010519491231002X» «RSSMRA85T10A562S» «1 84 12 76 451 089 46»",
	"2027-01-02 12345678A 000-12-3456 PO-123-45-6789 192.168.100.200",
	"Use «sk_" + "live_aB3dE5fG7hJ9kL1mN» or «AKIA" + "ABCDEFGH12345678», not sk-learn-is-a-library-for-python or key-value-stores-compared-in-depth.",
	"«eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2lnbmF0dXJl». Authorization: Bearer «abc123def456». The bearer responsible pays.",
	"| admin | «$2y$10$abcdefghijklmnopqrstuvABCDEFGHIJKLMNOPQRSTUV012345678» | $2 |",
	"a «-----BEGIN RSA PRIVATE" + " KEY-----\nMIIB\nAAAA\n-----END RSA PRIVATE KEY-----» b -----BEGIN PUBLIC KEY-----",
	"postgres://app:«s3cr@t»@db.test/app and https://example.test/@sam",
	"/post.php?post=1&action=trash&_wpnonce=«e6f89dee15»&paged=2",
	"[Log out](/doku.php?do=logout&amp;sectok=«26b294ea») and ?sectok=&id=1",
	"/customize.php?return=%2Fa.php%3F_wpnonce%3D«e6f89dee15»%26x%3D1&b=%252Fc%253Ftoken%253D«abc123»",
	"/cart;jsessionid=«0A1B2C3D4E»?x=1 /cb#access_token=«abcdef»&type=bearer /a?zz=«Xk29fLq0Zp81mNw7Ty64Bv03Qr»",
	"/password/reset/«9f86d081884c7d659a2feaa0c55ad015» /invite/«123e4567-e89b-12d3-a456-426614174000» /a?key=«a8F3k2Lq9Zx7»",
	"/orders/123e4567-e89b-12d3-a456-426614174000 /commit/9f86d081884c7d659a2feaa0c55ad015a3bf4f1b /blog/how-to-reset-a-router-in-2027",
	"?code=SUMMER2027&key=PROJ-1234&sid=7&q=9f86d081884c7d659a2feaa0c55ad015&x=apple-iphone-15-pro-max-256gb&pageToken=CAoQAA12&author=sam",
	"Fixed in 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b, x=y, a == b",
	`Password: «hunter2», CVC: «123», {"csrfToken":"«a1b2c3d4»"}, Password: required, Passengers: 123, 密码：«abc123»`,
	`Password:«hunter2» at 10:30:15, Temporary password for bob: «hunter3», Password: «Sun#shine», Password: «P@ssword», Password: wrong!, Token: sam@example.test`,
	`[checkbox: Remember password = true](abc123) [Password: «hunter2»](https://example.test/a) Password: «ab](cd12»`,
	"Password: «Tr0ub](4dor)&3xyz» (your password: «x9](Kq2vLm8»)",
	"[Help](a1) Password: «hunter2](Kq2)vLm8» [\nPassword: «x9](Kq2)vLm8»",
	"[unclosed Password: «Tr0ub](4dor)&3xyz»",
	"[checkbox: [Beta] Remember password = true](abc123)",
	`define('DB_PASSWORD', '«hunter2»'); ['password', 'Email2'] <password>«hunter3»</password> <input type=password>field1 <add key="SmtpPassword" value="«hunter4»"/>`,
}

var secretPart = regexp.MustCompile(`(?s)«.*?»`)

func plainSample(sample string) string {
	return strings.NewReplacer("«", "", "»", "").Replace(sample)
}

func TestSecretsAreMaskedByShapeAndTheRestSurvives(t *testing.T) {
	for _, sample := range samples {
		if got, want := NewRedactor(nil).Text(plainSample(sample)), secretPart.ReplaceAllString(sample, Mask); got != want {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
}

func TestKnownSecretIsMaskedInEveryEncoding(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		secret := rapid.StringMatching(`[A-Z][a-z0-9 &<>"'/+=?éß日😀]{6,60}[0-9]`).Draw(t, "secret")
		r := NewRedactor(nil)
		r.Learn(secret)
		quoted, _ := json.Marshal(secret)
		for _, echo := range []string{
			secret, url.QueryEscape(secret), url.PathEscape(secret), url.QueryEscape(url.QueryEscape(secret)), html.EscapeString(secret),
			string(quoted[1 : len(quoted)-1]), hex.EncodeToString([]byte(secret)), base64.RawURLEncoding.EncodeToString([]byte(secret)),
		} {
			if got := r.Text("see " + echo + " here"); got != "see "+Mask+" here" {
				t.Fatalf("%q became %q", echo, got)
			}
		}
		for _, user := range []string{"a:", "ab:", "abc:"} {
			if got := r.Text(base64.StdEncoding.EncodeToString([]byte(user + secret))); !strings.Contains(got, Mask) || len(got) > len(Mask)+10 {
				t.Fatalf("inside base64: %q", got)
			}
		}
	})
}

func TestKnownNumberIsMaskedHoweverItIsGrouped(t *testing.T) {
	r := NewRedactor(nil)
	r.Learn("1234 5678 9012 3456")
	r.Learn("493817")
	got := r.Text("1234567890123456, 12-34-56-78-90-12-34-56, 1234.5678.9012.3456, 493 817, order 14938170")
	if want := strings.Repeat(Mask+", ", 4) + "order 14938170"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestShortSecretNeitherShredsThePageNorCanBeGuessed(t *testing.T) {
	const page = "Room 123 costs 1234. Your CVC is 123, or CVC 124. The admin password is admin, or the password is other."
	const want = "Room 123 costs 1234. Your CVC is [redacted], or CVC [redacted]. The admin password is [redacted], or the password is [redacted]."
	for _, secrets := range [][]string{{"123", "admin"}, {"999", "zebra"}} {
		r := NewRedactor(nil)
		for _, secret := range secrets {
			r.Learn(secret)
		}
		if got := r.Text(page); got != want {
			t.Errorf("knowing %q: %s", secrets, got)
		}
	}
}

func TestOnlyTokensAreLearnedFromHiddenInputsAndLinks(t *testing.T) {
	r := NewRedactor(nil)
	for name, value := range map[string]string{
		"csrf": "CANARY2", "x": "9f86d081884c7d659a2feaa0c55ad015", "back": "/a?_wpnonce=e6f89dee15", "action": "editpost",
		"token": "undefined", "order_id": "123e4567-e89b-12d3-a456-426614174000", "date": "20270102071251",
	} {
		r.LearnHidden(name, value)
	}
	r.LearnURL("/a?next=%2Fb%3Fsectok%3D26b294ea19&title=Holidays2027")
	const kept = " editpost undefined 123e4567-e89b-12d3-a456-426614174000 20270102071251 Holidays2027"
	got := r.Text("CANARY2 9f86d081884c7d659a2feaa0c55ad015 e6f89dee15 26b294ea19" + kept)
	if want := strings.TrimSpace(strings.Repeat(Mask+" ", 4)) + kept; got != want {
		t.Errorf("got %s", got)
	}
}

func TestOperatorPatternsAreMasked(t *testing.T) {
	r := NewRedactor([]*regexp.Regexp{regexp.MustCompile(`EMP-\d+`), regexp.MustCompile(`x*|red`)})
	if got := r.Text("EMP-42 and EMP%2D43"); got != Mask+" and "+Mask {
		t.Errorf("got %s", got)
	}
}

func TestRedactionIsIdempotentAndKeepsTextValid(t *testing.T) {
	pieces := append(strings.Fields(plainSample(strings.Join(samples, " "))), " ", "=", "%", `\`, "&", ": ", Mask, "/")
	piece := rapid.OneOf(rapid.SampledFrom(pieces), rapid.String())
	rapid.Check(t, func(t *rapid.T) {
		r := NewRedactor(nil)
		r.Learn(piece.Draw(t, "secret"))
		once := r.Text(strings.Join(rapid.SliceOfN(piece, 0, 12).Draw(t, "text"), ""))
		if twice := r.Text(once); twice != once || !utf8.ValidString(once) {
			t.Fatalf("once %q, twice %q", once, twice)
		}
	})
}

func BenchmarkText(b *testing.B) {
	r := NewRedactor(nil)
	for i := range 5000 {
		r.LearnURL(fmt.Sprintf("/a?token=tok_%08x", i*7919))
	}
	for name, unit := range map[string]string{
		"prose": "The quick brown fox, aged 12, jumps over the lazy dog. ", "secrets": plainSample(strings.Join(samples, "\n")),
		"digits": "1 ", "equals": "a=", "slashes": "://", "escapes": "%25", "prefixes": "eyJ-", "labels": "a: 123 ",
	} {
		for _, size := range []int{300_000, 3_000_000} {
			text := strings.Repeat(unit, size/len(unit))
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					r.Text(text)
				}
			})
		}
	}
}
