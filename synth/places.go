package synth

// The browser remembers the plain links that its pages have offered. The engine sees them only in a call that needs them.

import (
	"net/http"
	"slices"
	"strings"

	"webmcpd/policy"
	"webmcpd/safety/gate"
	"webmcpd/synth/page"
	"webmcpd/synth/reading"
	"webmcpd/synth/result"
)

const (
	maxPlacesPerPage = 150
	maxPlaceLength   = 300
	maxElsewhere     = 5
)

// Place is an address on the site, without the origin.
type Place struct {
	URL string `json:"url"`
	// Name is a page's title or a menu link's words. Other links have none, and cannot be found.
	Name string `json:"name,omitempty"`
	// Asks is set if following it needed approval. Having been there then vouches for nothing.
	Asks bool `json:"asks,omitempty"`
}

// Memory is where a tab has been, and what it has been offered.
type Memory struct {
	Places []Place `json:"places"`
	// Visited lists the tab's history, and Previous is the address to go back to.
	Visited  []string `json:"visited"`
	Previous string   `json:"previous"`
}

// newPlaces returns what the browser is to remember of a step: the page and its menus once, and the links in a result.
func (c *call) newPlaces(reply Reply) []Place {
	if c.in.Partial || c.in.Step == Relist {
		return nil
	}
	var places []Place
	add := func(place Place) {
		isClean := c.Redactor.Text(place.URL) == place.URL && c.Redactor.Text(place.Name) == place.Name
		if isClean && len(place.URL) <= maxPlaceLength && strings.HasPrefix(place.URL, "/") {
			place.Name = c.Label(place.Name, 60)
			places = append(places, place)
		}
	}
	var links []*page.Element
	for ref := range reply.Fingerprints {
		if e := c.Page.ByRef(ref); e != nil && e.IsLink() {
			links = append(links, e)
		}
	}
	if c.in.IsNewAddress {
		links = append(links, c.foremostLinks()...)
		if c.in.Arrival.Status < 400 && c.judge.address(c.Page.URL, gate.Navigation).Verdict == policy.Allow {
			add(Place{URL: c.Page.Short(c.Page.URL), Name: c.Page.Title})
		}
	}
	slices.SortFunc(links, func(a, b *page.Element) int { return a.Index() - b.Index() })
	for _, link := range slices.Compact(links) {
		judged := c.judge.click(link)
		if !isPlainLink(judged) || strings.HasPrefix(link.Attr("href"), "#") && judged.Judgement.Rule != "plain-link" {
			continue
		}
		place := Place{URL: c.Page.Short(judged.Destination)}
		if judged.Place == gate.Navigation || judged.Place == gate.Breadcrumb {
			place.Name = link.Name()
		}
		add(place)
	}
	if act := reply.Act; act != nil && act.Prompt != nil && act.URL != "" {
		if to := page.ParseURL(c.Page.URL, act.URL); to != nil {
			add(Place{URL: c.Page.Short(to), Asks: true})
		}
	}
	return places
}

// foremostLinks returns the links of the page's menus, and then as many others as there is room for.
func (d *document) foremostLinks() []*page.Element {
	var inMenus, others []*page.Element
	var menu *page.Element
	for _, e := range d.Page.Elements {
		isInMenu := menu != nil && menu.Contains(e)
		switch {
		case e.Visibility > page.Collapsed:
		case e.IsLink() && isInMenu:
			inMenus = append(inMenus, e)
		case e.IsLink():
			others = append(others, e)
		case !isInMenu && e.Size() > 2 && reading.IsNavigation(e):
			menu = e
		}
	}
	return first(append(inMenus, first(others, maxPlacesPerPage/3)...), maxPlacesPerPage)
}

func isPlainLink(judged Judged) bool {
	isGet := judged.Kind == gate.Link && judged.Method == http.MethodGet
	return isGet && judged.Verdict == policy.Allow && !judged.isGuarded() && !judged.mayWrite()
}

// withElsewhere adds places that the browser knows to a search that found nothing on the page.
func (c *call) withElsewhere(object result.Object, query string) next {
	if c.in.Memory == nil {
		return c.recall(finish{result: object})
	}
	if elsewhere := c.elsewhere(query); len(elsewhere) > 0 {
		message := strings.TrimSuffix(object.Text("message"), reading.SearchAdvice) + " open_page takes a url from elsewhere."
		object = object.With("message", message).With("elsewhere", elsewhere)
	}
	return finish{result: object}
}

// recall asks the browser for its memory. Without a browser there is none, and the call ends as given.
func (c *call) recall(otherwise next) next {
	if !c.Page.Live {
		return otherwise
	}
	return askAgain{WithMemory}
}

// elsewhere returns the remembered places that best match the words.
func (c *call) elsewhere(words string) []result.Object {
	here := c.Page.Short(c.Page.URL)
	places := slices.DeleteFunc(slices.Clone(first(c.in.Memory.Places, 10*maxPlacesPerPage)), func(p Place) bool {
		return p.Name == "" || p.Asks || p.URL == here
	})
	var names []string
	for _, place := range places {
		names = append(names, c.Label(place.Name, 60))
	}
	var found []result.Object
	for _, at := range first(reading.BestNames(names, words), maxElsewhere) {
		found = append(found, result.Object{}.With("name", names[at]).With("url", c.Label(places[at].URL, maxPlaceLength)))
	}
	return found
}
