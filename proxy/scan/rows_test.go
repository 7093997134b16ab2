package scan_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
)

var rowKinds = map[string]string{
	"named":   `<tr><td>Order %[1]d<td><input type=checkbox name=id[] value=%[1]d><td><button name=drop value=%[1]d>Delete</button>`,
	"unnamed": `<tr><td>Order %[1]d<td><input type=submit value="Delete %[1]d" formaction=/drop/%[1]d>`,
}

func formOfRows(row string, count int) routes {
	var html strings.Builder
	for i := range count {
		fmt.Fprintf(&html, row, i)
	}
	return routes{"/": `<form method=post><table><tr><th>Name<th><th>` + html.String() + `</table><button>Archive all</button></form>`}
}

func TestAButtonInEachRowCostsNoMoreThanItsRow(t *testing.T) {
	for name, row := range rowKinds {
		allocated := func(count int) uint64 {
			s := serve(t, formOfRows(row, count))
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			r := s.scan(t)
			runtime.ReadMemStats(&after)
			contains(t, written(t, r, "json"), `"name": "Delete`, `"name": "Archive all"`)
			return after.TotalAlloc - before.TotalAlloc
		}
		if few, many := allocated(500), allocated(2000); many > 6*few {
			t.Errorf("%s: 500 rows took %d bytes, and 2,000 took %d", name, few, many)
		}
	}
}

func BenchmarkRows(b *testing.B) {
	for name, row := range rowKinds {
		for _, count := range []int{5000, 20000} {
			b.Run(fmt.Sprint(name, count), func(b *testing.B) {
				s := serve(b, formOfRows(row, count))
				for b.Loop() {
					s.scan(b)
				}
			})
		}
	}
}
