package forms

import (
	"cmp"

	"webmcpd/synth/page"
	"webmcpd/synth/subject"
)

// namesakes are the fields with one name or, where they have none, one label.
type namesakes struct {
	fields []*Field
	// rows counts them by rowDigestWithoutAmounts.
	rows map[string]int
}

func (x *Index) namesakesOf(f *Field) *namesakes {
	if x.namesakes == nil {
		x.namesakes = map[string]*namesakes{}
		for _, field := range x.Fields {
			key := field.nameOrLabel()
			x.namesakes[key] = cmp.Or(x.namesakes[key], &namesakes{})
			x.namesakes[key].fields = append(x.namesakes[key].fields, field)
		}
	}
	return cmp.Or(x.namesakes[f.nameOrLabel()], &namesakes{})
}

// rowKey tells the field's row from those of its namesakes. Amounts count only if nothing else does, since a quantity changes a total.
func (f *Field) rowKey() string {
	same := f.index.namesakesOf(f)
	if same.rows == nil {
		same.rows = map[string]int{}
		for _, field := range same.fields {
			same.rows[field.rowDigestWithoutAmounts()]++
		}
	}
	if key := f.rowDigestWithoutAmounts(); same.rows[key] == 1 {
		return key
	}
	return f.Element.RowDigest()
}

func (f *Field) rowDigestWithoutAmounts() string {
	if row := f.Element.Row(); row != nil {
		return page.Digest(subject.RowWithoutAmounts(row))
	}
	return ""
}

func (f *Field) isInRow(key string) bool {
	return key == "" || key == f.Element.RowDigest() || key == f.rowDigestWithoutAmounts()
}

func (f *Field) nameOrLabel() string { return cmp.Or(f.Name(), "\x00"+f.rawLabel) }
