package values_test

import (
	"math"
	"slices"
	"testing"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"pgregory.net/rapid"

	"webmcpd/synth/display/values"
)

func TestColumnsSortByValue(t *testing.T) {
	for _, c := range []struct {
		lang      string
		ascending []string
	}{
		{"en", []string{"-$5.00", "Free", "$.99", "$9.5", "From $12", "2 for $30.00", "$1,299", "$1,299.50"}},
		{"de", []string{"0,99 €", "9,- €", "12,50 €", "899 €", "1.299 €", "1.299,50 €"}},
		{"en", []string{"12,50 €", "899 €", "1.299 €"}},
		{"", []string{"899 €", "1.299 €", "1.000.000 €"}},
		{"fr", []string{"9,90 €", "199 €", "1\u202f049,00 €", "12 000 €"}},
		{"de-CH", []string{"CHF 99.90", "CHF 1'200.–", "Fr. 12’000"}},
		{"en-IN", []string{"Rs. 999", "₹12,499", "₹1,00,000"}},
		{"ja", []string{"980円", "￥１，２００", "9,800円(税込)", "1万円"}},
		{"sv", []string{"49 kr", "1 295 kr"}},
		{"ar", []string{"٩٩ ر.س", "١٬٢٠٠ ر.س"}},
		{"de", []string{"1,250", "2", "1.250"}},
		{"en", []string{"1.250", "2", "1,250"}},
		{"en", []string{"900 bytes", "16 KB", "1.5 MB"}},
		{"en-US", []string{"12/01/2019", "01/02/2020", "02/01/2020"}},
		{"en-GB", []string{"12/01/2019", "02/01/2020", "01/02/2020"}},
		{"en", []string{"02/01/2020", "25/01/2020", "01/02/2020"}},
		{"de", []string{"31.12.99", "2.1.2020", "1. März 2020", "01.10.2020 09:00", "01.10.2020 17:30"}},
		{"fr", []string{"3 févr. 2021", "1er août 2021", "mar. 7 décembre 2021"}},
		{"es", []string{"9 de enero de 2022", "1 de abril de 2022"}},
		{"ru", []string{"5 января 2020", "1 мая 2020"}},
		{"ja", []string{"2020年9月30日", "2020年10月1日"}},
		{"en", []string{"Dec 31, 2019", "Published 2020/01/02 at 12:15 am", "January 2nd, 2020 9:00 AM", "2020-01-02T13:00:00Z", "2020-01-02T09:00:00-05:30"}},
		{"en", []string{"2 years ago", "a month ago", "10 days ago", "3 hours ago"}},
		{"en", []string{"apple", "Banana", "Éclair", "Model 9", "Model 10"}},
		{"sv", []string{"Zebra", "Älg"}},
		{"de", []string{"Älg", "Zebra"}},
	} {
		keys := values.Keys(c.ascending, c.lang)
		if !slices.IsSorted(keys) || len(slices.Compact(slices.Clone(keys))) != len(keys) || slices.ContainsFunc(keys, math.IsNaN) {
			t.Errorf("%s %q gives %v", c.lang, c.ascending, keys)
		}
	}
}

func TestWhatHasNoValueIsMissing(t *testing.T) {
	keys := values.Keys([]string{"$5", "", "Call us", "$3"}, "en")
	if keys[0] != 5 || !math.IsNaN(keys[1]) || !math.IsNaN(keys[2]) {
		t.Error(keys)
	}
}

func TestOtherNumbersAreNeitherPricesNorDates(t *testing.T) {
	for _, text := range []string{"128 MB", "Version 1.2.10", "10.0.12.25", "555-12-9999", "TOP 10", "3 in stock", "Vitamin B 12", "Tea set 4 cups"} {
		if values.HasPrice(text) || values.IsDate(text) {
			t.Errorf("%q: price %v, date %v", text, values.HasPrice(text), values.IsDate(text))
		}
	}
}

func TestAmountsReadBackInEveryLocale(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lang := rapid.SampledFrom([]string{"en", "de", "fr", "de-CH", "pt-BR", "hi", "pl", "ar-EG", "fa"}).Draw(t, "lang")
		amount := float64(rapid.IntRange(0, 1e10).Draw(t, "cents")) / 100
		text := message.NewPrinter(language.Make(lang)).Sprintf("%.2f €", amount)
		if got := values.Keys([]string{text}, "")[0]; got != amount {
			t.Fatalf("%q reads as %v", text, got)
		}
	})
}

func TestAnyTextCanBeRead(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOf(rapid.StringMatching(`([0-9]{1,4}|[-.,/:$ ']|年|mar|pm|ago){0,12}`)).Draw(t, "texts")
		if keys := values.Keys(texts, rapid.String().Draw(t, "lang")); len(keys) != len(texts) {
			t.Fatal(keys)
		}
	})
}
