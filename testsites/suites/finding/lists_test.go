package finding_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"webmcpd/testsites/harness/browser"
)

// recycled reuses twelve rows for a list of 100, and says nothing of the others.
const recycled = `<section aria-label=Pallets><div id=port style="height:300px;overflow:auto"><div id=rows style="height:3000px;position:relative"></div></div></section>
<script>
	const label = (n) => (location.search ? 'Crate' : 'PL' + (1000 + n));
	rows.innerHTML = '<div class=row style="position:absolute;height:30px"><span></span> <button>Release</button></div>'.repeat(12);
	(port.onscroll = () => [...rows.children].forEach((row, i) => {
		const n = Math.min(port.scrollTop / 30 | 0, 88) + i;
		row.style.top = n * 30 + 'px';
		row.firstChild.textContent = label(n);
		row.lastChild.onclick = () => hit(n);
	}))();
</script>`

const agGrid = `<section aria-label=Pallets id=grid class=ag-theme-quartz style="height:500px"></section>
<script src=/npm/ag-grid-community/dist/ag-grid-community.min.js></script>
<script>
	const release = ({ data }) => Object.assign(document.createElement('button'), { textContent: 'Release', onclick: () => hit(data.n) });
	agGrid.createGrid(grid, {
		columnDefs: [{ field: 'pallet', pinned: 'left' }, { field: 'bay' }, { headerName: 'Do', cellRenderer: release }],
		rowData: Array.from({ length: 100 }, (_, n) => ({ n, pallet: 'PL' + (1000 + n), bay: 'Bay ' + n % 7 })),
	});
</script>`

const endless = `<section aria-label=Pallets><ul id=rows></ul><div id=end style="height:1px"></div></section>
<script>
	async function more() {
		await fetch('/recycled');
		for (let n = rows.children.length, last = Math.min(n + 25, +location.search.slice(1) || 100); n < last; n++) {
			rows.insertAdjacentHTML('beforeend', '<li style="height:80px">PL' + (1000 + n) + ' <button onclick="hit(' + n + ')">Release</button>');
		}
	}
	more().then(() => new IntersectionObserver(([mark]) => mark.isIntersecting && more()).observe(end));
</script>`

func (s site) readAll(ref string) (text, incomplete string) {
	for cursor := ""; ; {
		part := s.Expect("ok", "read_target", browser.Args{"ref": ref, "cursor": cursor})
		text += part.String("text")
		cursor = part.String("next")
		if cursor == "" {
			return text, part.String("incomplete")
		}
	}
}

func TestListsAreReadAndSearchedByScrolling(t *testing.T) {
	pages := map[string]string{"recycled": recycled, "grid": agGrid, "endless": endless}
	s := serve(t, pages)
	var want []string
	for n := range 100 {
		want = append(want, fmt.Sprint("PL", 1000+n))
	}
	for name := range pages {
		t.Run(name, func(t *testing.T) {
			s.t = t
			s.open(name)
			s.WaitFor(`document.querySelectorAll('button').length > 8`)
			s.wantText(s.Call("get_page_context", nil).JSON(), "[only ")

			near := s.wantFirst("Release PL1002", "button Release in PL1002")
			far := s.wantFirst("Release PL1080", "button Release in PL1080")
			s.wantHit(far, "80")
			s.wantHit(near, "2")

			text, incomplete := s.readAll(s.Find("Pallets"))
			got := regexp.MustCompile(`PL\d+`).FindAllString(text, -1)
			if strings.Join(got, " ") != strings.Join(want, " ") || incomplete != "" {
				t.Errorf("want every row once and in order, got %v; %s", got, incomplete)
			}
			if name == "grid" {
				s.wantText(text, "| PL1050 | Bay 1 | [button: Release](")
			}
		})
	}
}

func TestARefKeepsItsRowAmongRowsThatReadAlike(t *testing.T) {
	s := serve(t, map[string]string{"recycled": recycled})
	s.open("recycled?alike")
	first := s.wantFirst("Release", "button Release in Crate")
	s.Eval(`port.scrollTop = 1500; port.onscroll()`, nil)
	s.wantHit(first, "0")
}

func TestAListPastTheLimitSaysThatRowsAreMissing(t *testing.T) {
	s := serve(t, map[string]string{"endless": endless, "recycled": ""})
	s.open("endless?99999")
	s.WaitFor(`rows.children.length`)
	s.wantText(s.find("PL9000").JSON(), `"results":[]`, "rows of a list that loads more")
}
