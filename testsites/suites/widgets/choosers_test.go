package widgets_test

import "testing"

func TestEnhancedSelectsShowAndSendTheChoice(t *testing.T) {
	for name, chosen := range map[string]string{
		"select2":   "#select2-country-container, .select2-selection__choice",
		"chosen":    ".chosen-single span, .search-choice",
		"tomselect": ".ts-control .item",
	} {
		t.Run(name, func(t *testing.T) {
			p := open(t, name)
			p.set("Country", "Chad")
			p.set("Toppings", []string{"Egg", "Leek"})
			p.shows(`[...document.querySelectorAll('`+chosen+`')].map((item) => item.textContent.match(/\w+/)).join()`, "Chad,Egg,Leek")
			p.sends(sent{"country": "2", "toppings": "Egg,Leek"})
		})
	}
}

func TestOOUIWidgetsEnableSave(t *testing.T) {
	p := open(t, "ooui")
	p.set("Country", "Chad")
	p.shows("$('.oo-ui-dropdownWidget-handle').first().text() + ' ' + save.isDisabled()", "Chad false")
	p.set("Reason", "Typo")
	p.set("Reason", "My own words")
	p.set("Watch", true)
	p.set("Origin", "Chad")
	p.sends(sent{"country": "2", "reason": "My own words", "watch": "yes", "state": "2"})
}

func TestARIAWidgetsAreOperated(t *testing.T) {
	p := open(t, "aria")
	p.set("Country", "cote d’ivoire")
	p.set("City", "Bern")
	p.set("Colour", "Green")
	p.set("Alerts", true)
	p.set("Newsletter", false)
	p.set("Large", true)
	p.set("Volume", "64")
	p.set("Nickname", "Ada")
	p.reads("Country", "Côte d’Ivoire")
	p.reads("Colour", "Green")
	p.sends(sent{
		"country": "Côte d’Ivoire", "city": "Bern", "colour": "Green", "alerts": "true", "news": "false",
		"size": "Large", "volume": "64", "nickname": "Ada",
	})
}

func TestARIAWidgetsSayWhatTheyCannotTake(t *testing.T) {
	p := open(t, "aria")
	p.refuses("Country", "Tchad", `nearest are "Chad"`)
	p.shows("country.ariaExpanded", "false")
	p.refuses("City", "Berlim", `nearest are "Berlin"`)
	p.refuses("Volume", "101", "at most 100")
}

func TestFieldsAreSetInABackgroundTab(t *testing.T) {
	p := open(t, "aria")
	var window struct{ WindowID int }
	p.CDP("Browser.getWindowForTarget", nil, &window)
	p.CDP("Browser.setWindowBounds", map[string]any{"windowId": window.WindowID, "bounds": map[string]any{"windowState": "minimized"}}, nil)
	p.WaitFor("document.hidden")
	p.set("Country", "Chad")
	p.set("Nickname", "Ada")
	p.sends(sent{"country": "Chad", "nickname": "Ada"})
}
