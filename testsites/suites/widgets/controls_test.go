package widgets_test

import "testing"

func TestEveryNativeControlIsSent(t *testing.T) {
	p := open(t, "native")
	want := sent{"country": "2", "toppings": "Egg,Leek", "gift": "on", "news": "", "size": "l"}
	for _, field := range [][3]string{
		{"Name", "name", "Zoë <b>&"}, {"Email", "email", "zoe@example.com"}, {"Phone", "phone", "+51 1 234"},
		{"Website", "website", "https://example.com/"}, {"Keyword", "keyword", "tea"}, {"Quantity", "quantity", "3"},
		{"Volume", "volume", "70"}, {"Colour", "colour", "#00ff7f"}, {"Day", "day", "2027-03-04"}, {"Hour", "hour", "09:30"},
		{"Start", "start", "2027-03-04T09:30"}, {"Month", "month", "2027-03"}, {"Week", "week", "2027-W09"},
		{"Notes", "notes", "one\n\n  two\n"},
	} {
		p.set(field[0], field[2])
		want[field[1]] = field[2]
	}
	p.set("Country", "Chad")
	p.set("Toppings", []string{"Egg", "Leek"})
	p.set("Gift", true)
	p.set("Newsletter", false)
	p.set("Large", true)
	p.sends(want)
}

func TestFrameworkStateFollows(t *testing.T) {
	for name, state := range map[string]string{
		"react": "Ada|a\nb|Chad|true|true",
		"frame": "Ada|a\nb|Chad|true|true",
		"vue":   "Ada|a\nb|Chad|true",
	} {
		t.Run(name, func(t *testing.T) {
			p := open(t, name)
			p.set("Name", "Ada")
			p.set("Notes", "a\nb")
			p.set("Country", "Chad")
			p.set("Gift", true)
			p.sends(sent{"state": state})
		})
	}
}

func TestInputEventsLeaveAShadowRoot(t *testing.T) {
	p := open(t, "shadow")
	p.set("Name", "Ada")
	p.sends(sent{"heard": "Ada"})
}

func TestKeyFocusAndBlurHandlersRunOnce(t *testing.T) {
	p := open(t, "handlers")
	p.set("Code", "ab1")
	p.set("City", "Lima")
	p.set("City", "Lima")
	p.sends(sent{"code": "AB1", "city": "Lima", "changes": "1"})
}

func TestDrawnCheckboxesAreTicked(t *testing.T) {
	p := open(t, "styled")
	for _, label := range []string{"Gift", "Wrapping", "Greeting"} {
		p.set(label, true)
	}
	p.sends(sent{"gift": "on", "wrap": "on", "card": "on"})
}

func TestMasksFormatWhatIsSet(t *testing.T) {
	p := open(t, "masks")
	p.set("Phone", "5551234567")
	p.set("Fax", "(555) 765-4321")
	p.reads("Phone", "(555) 123-4567")
	p.sends(sent{"phone": "(555) 123-4567", "digits": "5551234567", "fax": "(555) 765-4321"})
}

func TestFlatpickrTakesISODatesAndItsOwnFormat(t *testing.T) {
	p := open(t, "flatpickr")
	p.refuses("Arrival", "2027-12-24", "does not offer")
	p.refuses("Arrival", "2027-02-30", "real date")
	p.refuses("Arrival", "next week", "real date")
	p.set("Arrival", "04.03.2027")
	p.set("Departure", "2027-03-09")
	p.set("Stay", "2027-03-04 to 2027-03-09")
	p.shows("departure._flatpickr.altInput.value", "March 9, 2027")
	p.sends(sent{"arrival": "04.03.2027", "departure": "2027-03-09", "stay": "2027-03-04 to 2027-03-09"})
}

func TestJQueryUIWidgetsRunTheirCallbacks(t *testing.T) {
	p := open(t, "jqueryui")
	p.refuses("Arrival", "2028-01-01", "does not offer")
	p.refuses("Arrival", "31/12/2027", "real date")
	p.set("Arrival", "2027-03-04")
	p.set("Departure", "09.03.2027")
	p.set("Country", "Chad")
	p.shows("$('.ui-selectmenu-text').text()", "Chad")
	p.sends(sent{"arrival": "03/04/2027", "iso": "2027-03-04", "departure": "09.03.2027", "picked": "09.03.2027", "country": "2"})
}
