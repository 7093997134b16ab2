package tasks

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"webmcpd/policy"
	"webmcpd/synth"
	"webmcpd/synth/page"
	"webmcpd/synth/result"
)

// labels holds what forms say, in scripts that tokenizers know well and hardly at all.
var labels = map[string]string{
	"English":    "Delivery address|Family name|Postal code|Send me the newsletter|Preferred language",
	"German":     "Lieferadresse|Geschäftsführer|Umsatzsteuer-Identifikationsnummer|Postleitzahl",
	"Finnish":    "Toimitusosoite|Laskutusosoite ja puhelinnumero|Hyväksyn ehdot|Kotipaikkakunta",
	"Polish":     "Województwo zachodniopomorskie|świętokrzyskie|Nazwisko|Szczegóły przesyłki",
	"Turkish":    "Şifrenizi unuttunuz mu|Teslimat adresi|Kahramanmaraş",
	"Vietnamese": "Địa chỉ giao hàng|Số điện thoại|Tỉnh hoặc thành phố",
	"Russian":    "Адрес доставки|ФАМИЛИЯ|Отчество|Свердловская область",
	"Greek":      "Διεύθυνση αποστολής|Επώνυμο|Ταχυδρομικός κώδικας",
	"Hebrew":     "כתובת למשלוח|שם משפחה|מיקוד",
	"Arabic":     "عنوان الشحن|اسم العائلة|الرمز البريدي",
	"Hindi":      "डिलीवरी का पता|उपनाम|पिन कोड",
	"Thai":       "ที่อยู่จัดส่ง|นามสกุล|รหัสไปรษณีย์",
	"Lao":        "ທີ່ຢູ່ຈັດສົ່ງ|ນາມສະກຸນ",
	"Amharic":    "የመላኪያ አድራሻ|የአባት ስም",
	"Dhivehi":    "ގެންދަންވީ|އެޑްރެސް",
	"Chinese":    "收货地址|内蒙古自治区|臺灣縣鄉鎮區|郵遞區號",
	"Japanese":   "お届け先住所|フリガナ|鹿児島県|愛媛県",
	"Korean":     "배송지 주소|우편번호|경상북도",
	"Symbols":    "🍕🚚 a|🧾🇩🇪 b|★☆→ c|<=> %% != 1",
	"Codes":      "XK7Q-ZP2M|utf8mb4_0900_ai_ci|qzxvkj|wpMinoredit|1 2 3 4 5",
}

// crowdedPage has more forms than the budget admits, all different.
func crowdedPage(words []string) string {
	var html strings.Builder
	for form := range 30 {
		fmt.Fprintf(&html, "<h2>%s</h2><form method=post action=/%c>", words[form%len(words)], 'a'+form%26)
		for field := range 1 + form%3 {
			fmt.Fprintf(&html, "<label>%s <select name=%c%c>", words[field%len(words)], 'a'+form%26, 'a'+field)
			for _, word := range words {
				fmt.Fprintf(&html, "<option>%s<option>%[1]s %[1]s", word)
			}
			html.WriteString("</select></label>")
		}
		fmt.Fprintf(&html, "<button>%s</button></form>", words[0])
	}
	return html.String()
}

func TestToolListKeepsItsTokenLimitInEveryScript(t *testing.T) {
	engine, lists, estimates := synth.New(policy.Default()), map[string]string{}, map[string]int{}
	var texts []string
	for language, words := range labels {
		p, err := page.Parse([]byte(crowdedPage(strings.Split(words, "|"))), "text/html; charset=utf-8", &url.URL{Scheme: "http", Host: "site.test"})
		if err != nil {
			t.Fatal(err)
		}
		var list []result.Object
		for _, tool := range engine.Tools(p) {
			list = append(list, result.Object{}.With("name", tool.Name).With("description", tool.Description).With("inputSchema", tool.InputSchema))
			estimates[language] += tool.Tokens()
		}
		lists[language] = string(result.JSON(list))
		texts = append(texts, lists[language])
	}
	tokens := CountTokens(t, texts)
	for language, list := range lists {
		actual, estimate := tokens[list], estimates[language]
		t.Logf("%s: %d tokens, estimated as %d", language, actual, estimate)
		if actual > estimate || estimate > synth.MaxTokens || estimate > actual*3/2 {
			t.Errorf("%s: %d tokens, estimated as %d", language, actual, estimate)
		}
	}
}
