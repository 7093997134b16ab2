package manifests

import (
	"bytes"
	"encoding/json"
	"html"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"webmcpd/safety/secrets"
	"webmcpd/synth/page/skim"
)

// shortestSecret is the length from which a secret is masked wherever a page repeats it.
const shortestSecret = 6

// numberedName is how tools and parameters of one name are told apart.
var numberedName = regexp.MustCompile(`^[a-z_]+_\d$`)

// entry is the manifest of an excerpt.
type entry struct {
	manifest []byte
	// needsMore is set if the manifest shows a mask, or holds what only the whole page can tell from a secret.
	needsMore bool
	// suspects are the manifest's words that the page might elsewhere give away as secrets.
	suspects [][]byte
	// secretFields are the names of the fields whose values are secret.
	secretFields []any
}

func newEntry(manifest []byte) *entry {
	var value map[string]any
	err := json.Unmarshal(manifest, &value)
	e := &entry{manifest: manifest, needsMore: err != nil || showsMask(manifest)}
	e.examine(value)
	slices.SortFunc(e.suspects, bytes.Compare)
	e.suspects = slices.CompactFunc(e.suspects, bytes.Equal)
	e.secretFields, _ = value["secret"].([]any)
	return e
}

func (e *entry) examine(value any) {
	switch value := value.(type) {
	case map[string]any:
		for name, member := range value {
			if _, isText := member.(string); name != "key" || !isText { // a tool's key is a digest
				e.examine(member)
			}
		}
	case []any:
		for _, item := range value {
			e.examine(item)
		}
	case string:
		for word := range strings.FieldsSeq(value) {
			if len(word) >= shortestSecret {
				e.examineWord(strings.TrimFunc(word, isPunctuation))
			}
		}
	}
}

func isPunctuation(r rune) bool { return strings.ContainsRune(`"'().,:;…`, r) }

func (e *entry) examineWord(word string) {
	if len(word) < shortestSecret || word[len(word)-2] == '_' && numberedName.MatchString(word) {
		return
	}
	for part := range strings.FieldsFuncSeq(word, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if len(part) >= shortestToken && secrets.LooksRandom(part) {
			e.needsMore = true // it may be a secret in another encoding
		}
		if len(part) >= shortestSecret && part != word && secrets.CouldBeSecret(part) {
			e.suspects = append(e.suspects, []byte(part))
		}
	}
	if secrets.CouldBeSecret(word) {
		// The page may escape the word's marks, so its longest stretch without any is looked for.
		stretches := strings.FieldsFunc(word, func(r rune) bool { return r > unicode.MaxASCII || strings.ContainsRune(`&<>"'`, r) })
		stretches = append(stretches, "")
		longest := slices.MaxFunc(stretches, func(a, b string) int { return len(a) - len(b) })
		e.needsMore = e.needsMore || longest == ""
		e.suspects = append(e.suspects, []byte(longest))
	}
}

// manifestFor returns the manifest of an excerpt's page, or nil if what the excerpt left out might change or redact it.
func (e *entry) manifestFor(x *excerpt) []byte {
	if e.needsMore {
		return nil
	}
	for _, suspect := range e.suspects {
		kept := bytes.Count(x.text, suspect)
		if bytes.Count(x.outline.page, suspect) > kept && x.outline.countPrinted(suspect) > kept {
			return nil
		}
	}
	manifest := x.masks.restore(e.manifest)
	for _, f := range x.masks.fields {
		maybeSecret := len(f.name) == 0 || slices.Contains(e.secretFields, any(html.UnescapeString(string(f.name))))
		if maybeSecret && bytes.Contains(manifest, f.value) {
			return nil
		}
	}
	return manifest
}

// countPrinted counts the places of a word in the page, but for those that the excerpt lacks and the engine never reads.
func (o *outline) countPrinted(word []byte) int {
	count := bytes.Count(o.page, word)
	for i := range o.tags {
		count -= bytes.Count(o.unread(i), word)
	}
	return count
}

// unread returns the text of a script or the title, or what a link or meta element points to.
func (o *outline) unread(i int) []byte {
	switch t := &o.tags[i]; {
	case t.StartsRaw && (t.Name == atom.Script || t.Name == atom.Title && t.keep != withText):
		return o.textAfter(i)
	case !t.Opens || t.keep != dropped:
	case t.Name == atom.A || t.Name == atom.Link:
		return skim.Attribute(o.raw(i), "href")
	case t.Name == atom.Meta:
		return skim.Attribute(o.raw(i), "content")
	}
	return nil
}
