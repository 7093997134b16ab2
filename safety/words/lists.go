package words

import (
	"embed"
	"strings"
	"sync"
)

//go:embed lists/*.txt
var lists embed.FS

// List returns the text of a file in the folder lists. It panics if there is none of that name.
func List(name string) string {
	text, err := lists.ReadFile("lists/" + name + ".txt")
	if err != nil {
		panic(err)
	}
	return string(text)
}

// Load returns a function that builds one lexicon from the named lists, on its first call.
// A line such as "include log-out" stands for the phrases of that list.
func Load(names ...string) func() *Lexicon {
	return sync.OnceValue(func() *Lexicon {
		var source strings.Builder
		for _, name := range names {
			for line := range strings.Lines(List(name)) {
				if other, ok := strings.CutPrefix(line, "include "); ok {
					line = List(strings.TrimSpace(other))
				}
				source.WriteString(line)
			}
		}
		return NewLexicon(source.String())
	})
}
