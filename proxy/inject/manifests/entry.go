package manifests

import (
	"bytes"
	"encoding/json"
	"html"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"webmcpd/safety/secrets"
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
	e := &entry{manifest: manifest}
	var value map[string]any
	e.needsMore = json.Unmarshal(manifest, &value) != nil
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
			e.needsMore = e.needsMore || showsMask(name)
			if _, isText := member.(string); name != "key" || !isText { // a tool's key is a digest
				e.examine(member)
			}
		}
	case []any:
		for _, item := range value {
			e.examine(item)
		}
	case string:
		e.needsMore = e.needsMore || showsMask(value)
		for word := range strings.FieldsSeq(value) {
			e.examineWord(strings.Trim(word, `"'().,:;…`))
		}
	}
}

func (e *entry) examineWord(word string) {
	if len(word) < shortestSecret || numberedName.MatchString(word) {
		return
	}
	isSuspect := secrets.CouldBeSecret(word)
	for _, part := range strings.FieldsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if len(part) >= shortestToken && secrets.LooksRandom(part) {
			e.needsMore = true // it may be a secret in another encoding
		}
		if len(part) >= shortestSecret && secrets.CouldBeSecret(part) {
			e.suspects = append(e.suspects, []byte(part))
		}
	}
	if isSuspect {
		// The page may escape the word's marks, so its longest stretch without any is looked for.
		stretches := strings.FieldsFunc(word, func(r rune) bool { return r > unicode.MaxASCII || strings.ContainsRune(`&<>"'`, r) })
		stretches = append(stretches, "")
		e.suspects = append(e.suspects, []byte(slices.MaxFunc(stretches, func(a, b string) int { return len(a) - len(b) })))
	}
}

// manifestFor returns the manifest of an excerpt's page, or nil if what the excerpt left out might change or redact it.
func (e *entry) manifestFor(x *excerpt) []byte {
	if e.needsMore {
		return nil
	}
	for _, suspect := range e.suspects {
		if bytes.Count(x.outline.page, suspect) > bytes.Count(x.text, suspect) {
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
