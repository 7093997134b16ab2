package targets

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"webmcpd/synth/page"
	"webmcpd/synth/reading"
)

// largestItem tells a record from a part of the layout.
const largestItem = 250

var stateClasses = strings.Fields("odd even alt alternate first last active selected current clearfix")

// kinship is what cousins share: the same kind of element in the same kind of place.
type kinship struct {
	parent     int
	tag, class string
}

// families numbers the elements so that cousins have the same number. The cards of a grid
// are cousins even where each row of the grid has a wrapper of its own.
func (p *Page) families() []int {
	uses := map[string]int{}
	for _, e := range p.source.Elements {
		for class := range strings.FieldsSeq(e.Attr("class")) {
			uses[e.Tag+"."+class]++
		}
	}
	numbers, known := make([]int, len(p.source.Elements)), map[kinship]int{}
	for i, e := range p.source.Elements[1:] {
		if !p.has(e, hasContent) {
			continue
		}
		kin := kinship{parent: numbers[e.Parent.Index()], tag: e.Tag}
		switch {
		case e.Tag == "table" && e.HeaderRow() != nil:
			kin.class = p.text(e.HeaderRow())
		case e.Tag != "tr" && e.Tag != "li" && e.Tag != "article":
			// The commonest class says what it is. The others say how it differs.
			for class := range strings.FieldsSeq(e.Attr("class")) {
				if uses[e.Tag+"."+class] > uses[e.Tag+"."+kin.class] && !slices.Contains(stateClasses, class) {
					kin.class = class
				}
			}
			kin.class = strings.TrimRightFunc(kin.class, unicode.IsDigit)
		}
		if known[kin] == 0 {
			known[kin] = len(known) + 1
		}
		numbers[i+1] = known[kin]
	}
	return numbers
}

func (p *Page) findLists() {
	p.family = p.families()
	family := p.family
	members := map[int][]*page.Element{}
	var order []int
	for i, e := range p.source.Elements {
		if family[i] != 0 && e.Size() > 1 && e.Size() <= largestItem && p.isRecord(e) {
			members[family[i]] = append(members[family[i]], e)
			if len(members[family[i]]) == 1 {
				order = append(order, family[i])
			}
		}
	}
	isWrapper := p.wrappers(members)
	for _, number := range order {
		records := slices.DeleteFunc(members[number], func(e *page.Element) bool { return p.itemAround(e) != nil })
		// A box that advertises is no record like its neighbours. A whole list of "offers" is content.
		if slices.ContainsFunc(records, func(e *page.Element) bool { return !isPromotion(e) }) {
			records = slices.DeleteFunc(records, p.isAdvertising)
		}
		if at := slices.IndexFunc(records, isRecordRow); at >= 0 {
			cells := cellCount(records[at])
			records = slices.DeleteFunc(records, func(e *page.Element) bool { return !isRecordRow(e) || cellCount(e) != cells })
		}
		if slices.ContainsFunc(records, func(e *page.Element) bool { return isWrapper[e] }) || !p.makeAList(records) {
			continue
		}
		list := &List{}
		for _, e := range p.withOddOnes(records) {
			item := &Item{Element: e, Parts: map[string][]*page.Element{}}
			list.Items, p.itemAt[e] = append(list.Items, item), item
		}
		p.countRuns(list)
		p.readFields(list)
		p.lists = append(p.lists, list)
	}
}

// makeAList also takes one record that says what it is, as on a page with a single result.
func (p *Page) makeAList(records []*page.Element) bool {
	if len(records) == 1 {
		e := records[0]
		return isRecordRow(e) || p.has(e, hasPrice) && e.HasHint("product") && p.find(e, page.Tagged("h1")) == nil
	}
	return len(records) > 1 && p.areAlike(records)
}

// withOddOnes adds the siblings that fall short of a record, such as a product without a picture or a price.
func (p *Page) withOddOnes(records []*page.Element) []*page.Element {
	if isRecordRow(records[0]) {
		return records
	}
	var all []*page.Element
	seen := map[*page.Element]bool{}
	for _, record := range records {
		if seen[record.Parent] {
			continue
		}
		seen[record.Parent] = true
		for e := range record.Parent.Children() {
			if p.family[e.Index()] != p.family[record.Index()] || e.Size() > largestItem {
				continue
			}
			isAlike := p.isRecord(e) || p.has(e, hasLink) && e.Size()*2 > record.Size()
			if isAlike && (!p.isAdvertising(e) || p.isAdvertising(record)) {
				all = append(all, e)
			}
		}
	}
	return all
}

// wrappers returns the elements that mostly consist of several records, as a grid's rows do.
func (p *Page) wrappers(members map[int][]*page.Element) map[*page.Element]bool {
	isWrapper := map[*page.Element]bool{}
	for _, records := range members {
		if len(records) < 2 || !p.areAlike(records) {
			continue
		}
		for i, record := range records[1:] {
			fork := CommonAncestor(records[i], record)
			if !p.has(record, hasPrice|hasHeading|hasImage) && !isRecordRow(record) || isRecordRow(fork) {
				continue
			}
			for e := fork; e != nil && !isWrapper[e]; e = e.Parent {
				isWrapper[e] = true
			}
		}
	}
	return isWrapper
}

func cellCount(row *page.Element) (cells int) {
	for cell := range row.Children() {
		if cell.Span() > 0 {
			cells++
		}
	}
	return cells
}

// isRecordRow reports a row with a cell under each of its table's headers.
func isRecordRow(e *page.Element) bool {
	if e.Tag != "tr" || e.Parent.Tag == "thead" || e.Parent.Tag == "tfoot" {
		return false
	}
	header := e.HeaderRow()
	return header != nil && header != e && cellCount(header) == cellCount(e) && e.Find(page.Tagged("td")) != nil
}

// isRecord reports whether e has a title and says something more about it.
func (p *Page) isRecord(e *page.Element) bool {
	if isRecordRow(e) {
		return !p.isTotal(e)
	}
	isBox := e.Is(page.Block) || p.has(e, hasPrice|hasImage)
	if !p.has(e, hasText) || !isBox || e.Contains(p.main) {
		return false
	}
	if !p.has(e, hasPrice) && !p.mayBeUnpricedRecord(e) {
		return false
	}
	title := p.titleOf(e)
	return title != nil && (len(p.text(e)) > len(p.text(title))+1 || p.has(e, hasImage)) && !p.isTotal(e)
}

// isMenu is not misled by a wrapper such as <div class="has-sidebar">.
func (p *Page) isMenu(e *page.Element) bool { return reading.IsNavigation(e) && !e.Contains(p.main) }

// areAlike tells records from the cells of a layout, which are cousins by chance.
func (p *Page) areAlike(records []*page.Element) bool {
	if isRecordRow(records[0]) {
		return true
	}
	if p.isLayout(records[:min(len(records), 50)]) {
		return false
	}
	shapes, commonest := map[string]int{}, 0
	for _, e := range records[:min(len(records), 50)] {
		title := p.titleOf(e)
		if title == nil {
			continue
		}
		shape := title.Tag + title.Parent.Tag + strconv.Itoa(int(p.facts[e.Index()]&hasPrice))
		shapes[shape]++
		commonest = max(commonest, shapes[shape])
	}
	isPlain := !slices.ContainsFunc(records, func(e *page.Element) bool {
		return p.has(e, hasPrice) || e.Tag == "article" || e.HasHint("result", "item", "entry", "post")
	})
	return commonest*3 >= min(len(records), 50)*2 && (len(records) > 2 || !isPlain)
}

// isLayout reports whether cousins are the page's rows or columns: the content lies among them
// or, where they have no name to share, they have little of their build in common.
func (p *Page) isLayout(records []*page.Element) bool {
	first := records[0]
	if p.main.Closest(func(a *page.Element) bool { return p.family[a.Index()] == p.family[first.Index()] }) != nil {
		return true
	}
	if first.Tag == "li" || first.Tag == "article" || className(first) != "" {
		return false
	}
	builds, uses := make([]map[int]bool, len(records)), map[int]int{}
	for i, record := range records {
		builds[i] = map[int]bool{}
		for _, e := range record.Descendants() {
			if part := p.family[e.Index()]; part != 0 && !builds[i][part] {
				builds[i][part] = true
				uses[part]++
			}
		}
	}
	shared, all := 0, 0
	for _, count := range uses {
		all += count
		if count*2 > len(records) {
			shared += count
		}
	}
	return shared*5 < all*3
}

func (p *Page) itemAround(e *page.Element) *Item {
	return p.itemAt[e.Closest(func(a *page.Element) bool { return p.itemAt[a] != nil })]
}

func (p *Page) countRuns(list *List) {
	for i, item := range list.Items[1:] {
		item.Run = list.Items[i].Run
		if p.isTextBetween(list.Items[i].Element, item.Element) {
			item.Run++
		}
	}
}

// isTextBetween reports whether anything but an advertisement separates two items.
// Details that are folded away count too: they belong to the item before them.
func (p *Page) isTextBetween(a, b *page.Element) bool {
	for i := a.Index() + len(a.Subtree()); i < b.Index(); i++ {
		e := p.source.Elements[i]
		if e.Contains(b) {
			continue
		}
		isWords := p.has(e, hasText) || !p.has(e, shown) && strings.ContainsFunc(e.Text(), isSign)
		if isWords && !isPromotion(e) && !isSponsored(e) {
			return true
		}
		i += len(e.Descendants())
	}
	return false
}

func (p *Page) mayBeUnpricedRecord(e *page.Element) bool {
	if !p.has(e, hasLink|hasHeading) || slices.Contains([]string{"tbody", "thead", "tfoot", "p", "fieldset", "body"}, e.Tag) {
		return false
	}
	isFormRow := p.has(e, hasEntry) && p.find(e, page.Tagged("label")) != nil
	return !isFormRow && e.Closest(p.isMenu) == nil
}
