package words

import (
	"slices"
	"strings"
	"testing"
)

func TestFoldRemovesCaseAccentsAndWidth(t *testing.T) {
	for text, want := range map[string]string{
		"Zoë MÜLLER": "zoe muller", "Straße": "strasse", "ŁÓDŹ": "lodz", "İptal ÇIKIŞ": "iptal cikis", "ＡＢＣ１２": "abc12",
		"Ёлка": "елка", "ﾊﾟｽﾜｰﾄﾞ": "パスワード", "비밀번호": "비밀번호", "de\u200ble\u00adte": "delete", "إِلْغَاء": "الغاء",
	} {
		if got := Fold(text); got != want {
			t.Errorf("Fold(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestSplitFindsWordsInNamesAndText(t *testing.T) {
	for text, want := range map[string]string{
		"ctl00$Main$txtCity": "ctl 00 main txt city", "APIKey": "api key", "userIDs": "user ids", "first_name[]": "first name",
		"Sam O'Neil": "sam o neil", "APIキーを入力": "api キーを入力", "Cafe\u0301 noir": "cafe noir", " -- ": "", "\xff": "",
	} {
		if got := strings.Join(Split(text), " "); got != want {
			t.Errorf("Split(%q) = %q, want %q", text, got, want)
		}
	}
}

var sample = NewLexicon(`
[exception]
en: pass rate
[secret]
en: pass, card number
de: *passwort*
ja: 暗証番号
[other]
en: form, user
`)

func TestLexiconMatchesWholeWordsAndPrefersTheLongest(t *testing.T) {
	for text, want := range map[string]string{
		"Pass": "secret", "passenger": "", "compass": "", "pass rate": "exception", "cardnumber": "secret", "Card-Number": "secret",
		"Benutzerpasswortfeld": "secret", "新しい暗証番号です": "secret", "user pass": "other secret", "pa ss": "",
	} {
		if got := strings.Join(sample.Classes(text), " "); got != want {
			t.Errorf("Classes(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestLexiconSaysWhereAPhraseIs(t *testing.T) {
	got := sample.Find(Split("your card number or pass"))
	if want := []Match{{"secret", 1, 2}, {"secret", 4, 4}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestUncompoundPartsOnlyListedWords(t *testing.T) {
	got := sample.Uncompound([]string{"userform", "format", "cardnumber"})
	if want := []string{"user", "form", "format", "cardnumber"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
