package forms

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

func TestAValueMayBeFormattedButNotChanged(t *testing.T) {
	for wanted, c := range map[string]struct{ same, other []string }{
		"2027-03-04":    {[]string{"2027/3/4", "04.03.2027", "03/04/2027", "March 4, 2027", "4 Mar 2027", "2027年3月4日"}, []string{"2027-04-03", "03.04.2027", "20/27/0304", "April 3, 2027", "2027-03-05", ""}},
		"1/11/2027":     {[]string{"01/11/2027", "1.11.2027"}, []string{"11/1/2027", "11/12/027"}},
		"9:30":          {[]string{"09:30"}, []string{"93:0", "9:03", "930"}},
		"12,50":         {[]string{"12.50", "12,5", "€ 12,50"}, []string{"1250", "1,250", "12", "-12,50"}},
		"12.5":          {[]string{"12.50", "$12.50", "12,50 €", "12.5%"}, []string{"125", "1.25", "13", "12.05"}},
		"1250":          {[]string{"1,250", "1.250", "1 250,00", "1’250.00", "12:50"}, []string{"12.50", "125", "12,50", "-1250"}},
		"1.234":         {[]string{"1.2340"}, []string{"1,234", "1234", "1.23"}},
		"1,234.50":      {[]string{"1234.5", "1.234,50"}, []string{"1.23", "123450"}},
		"-5":            {[]string{"-5.00", "−5", "-$5"}, []string{"5"}},
		"$12":           {[]string{"12.00"}, []string{"€12"}},
		"12k":           {[]string{"12 K"}, []string{"12"}},
		"1.05 kg each":  {[]string{"1,05 kg each"}, []string{"1.5 kg each", "105 kg each"}},
		"01234":         {[]string{"01 234"}, []string{"1234"}},
		"5551234567":    {[]string{"(555) 123-4567", "555.123.4567", "+1 555 123 4567"}, []string{"(555) 123-456", "(555) 123-4576"}},
		"de89 3704 00":  {[]string{"DE89370400"}, []string{"DE8937040"}},
		"a+b@site.test": {[]string{"A+B@site.test"}, []string{"ab@site.test", "a+b@sitetest"}},
		"Zoë O'Brien":   {[]string{"ZOË O'BRIEN"}, []string{"Zo O'Brien", "Zoë OBrien"}},
	} {
		for _, got := range c.same {
			if !sameLine(got, wanted, eitherFirst) {
				t.Errorf("%q was not taken for %q", got, wanted)
			}
		}
		for _, got := range c.other {
			if sameLine(got, wanted, eitherFirst) {
				t.Errorf("%q was taken for %q", got, wanted)
			}
		}
	}
}

func TestADateIsReadInTheOrderThatItsFieldShows(t *testing.T) {
	for html, want := range map[string]bool{
		`<input value=03/04/2027 placeholder=dd/mm/yyyy>`:          false,
		`<input value=04/03/2027 placeholder=dd/mm/yyyy>`:          true,
		`<label>Due (MM/DD/YYYY) <input value=04/03/2027></label>`: false,
	} {
		if got := sameText(readForm(t, html).Fields[0].Element, "2027-03-04"); got != want {
			t.Errorf("%s: %v", html, got)
		}
	}
}

func TestNoAmountIsTakenForAnother(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 2000 {
		whole, cents := 1+random.IntN(99999), random.IntN(100)
		wanted := fmt.Sprintf("%d.%02d", whole, cents)
		if got := fmt.Sprintf("%d,%02d €", whole, cents); !sameLine(got, wanted, eitherFirst) {
			t.Fatalf("%q was not taken for %q", got, wanted)
		}
		for _, got := range []string{fmt.Sprintf("%d%02d", whole, cents), fmt.Sprintf("%d.%02d", whole, (cents+1)%100), "-" + wanted} {
			if sameLine(got, wanted, eitherFirst) {
				t.Fatalf("%q was taken for %q", got, wanted)
			}
		}
	}
}

func TestACompletionAddsDetailsToAWholeName(t *testing.T) {
	for typed, c := range map[string]struct{ same, other []string }{
		"eureka":        {[]string{"Eureka, NV (EUE)", "Eureka (Nevada)", "Eureka – Nevada"}, []string{"Eureka Springs, AR", "Eurekaville", "Boston, Eureka", "Eureka-Arcata", ""}},
		"Eureka, NV":    {[]string{"Eureka, NV (EUE)"}, []string{"Eureka, CA (ACV)"}},
		"EUE":           {[]string{"Eureka, NV (EUE)", "EUE - Eureka"}, []string{"Neuen (NEUE)"}},
		"ada@site.test": {[]string{"Ada <ada@site.test>"}, []string{"Nada <nada@site.test>"}},
		"12":            {[]string{"12 - Garden tools"}, []string{"12, 50", "12 - 15", "120 - Tools"}},
		"":              {nil, []string{"Eureka ()"}},
	} {
		for _, got := range c.same {
			if !completes(got, typed) {
				t.Errorf("%q was not taken for %q", got, typed)
			}
		}
		for _, got := range c.other {
			if completes(got, typed) {
				t.Errorf("%q was taken for %q", got, typed)
			}
		}
	}
}
