package display

import (
	"hash/crc32"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"webmcpd/policy"
	"webmcpd/safety/words"
	"webmcpd/synth/page"
)

var listWords = words.Load("display-lists")

// SiteSort describes the order that the site was asked for, by the page's address and its controls. It is "" for the site's default.
func SiteSort(p *page.Page) string {
	_, routeQuery, _ := strings.Cut(p.URL.Fragment, "?")
	params := policy.ParseParams(p.URL.RawQuery + "&" + routeQuery)
	var sorts, directions []string
	for _, name := range slices.Sorted(maps.Keys(params)) {
		value := params.Get(name)
		// An order with a number is a purchase.
		isOrder := strings.EqualFold(name, "order") && !strings.ContainsFunc(value, unicode.IsDigit)
		switch {
		case value == "":
		case isOrder || listWords().Has(name, "sort"):
			sorts = append(sorts, value)
		case listWords().Has(name, "direction"):
			directions = append(directions, value)
		}
	}
	for _, e := range p.Elements {
		if way := e.Keyword("aria-sort"); way != "" && way != "none" {
			sorts = append(sorts, e.Text(), way)
		} else if e.Tag == "select" && listWords().Has(e.Attrs("name", "id")+" "+e.DeclaredName(), "sort") {
			sorts = append(sorts, chosenAfterFirst(e)...)
		}
	}
	if sorts == nil {
		return ""
	}
	return strings.Join(slices.Concat(sorts, directions), " ")
}

func chosenAfterFirst(menu *page.Element) []string {
	options := menu.FindAll(page.Tagged("option"))
	if at := slices.IndexFunc(options, (*page.Element).IsChosen); at > 0 {
		return []string{options[at].Value()}
	}
	return nil
}

// Weigh decides between the stored sorts and the site's own, as SiteSort describes it: the newer choice wins.
// The site's is the newer unless it is the one over which the visitor last sorted.
func (s *Stage) Weigh(store *Store, siteSort string) {
	s.siteSort = ""
	if siteSort != "" {
		s.siteSort = digest(siteSort)
	}
	s.KeepsSiteOrder = siteSort != "" && s.siteSort != store.SortedOver
}

// noteSort keeps what Weigh needs on the next page.
func (s *Store) noteSort(stage *Stage) {
	switch {
	case stage.KeepsSiteOrder:
		s.SortedOver = ""
	case stage.siteSort != "":
		s.SortedOver = stage.siteSort
	}
}

func digest(text string) string {
	return strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(text))), 36)
}
