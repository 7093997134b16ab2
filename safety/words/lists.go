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
func Load(names ...string) func() *Lexicon {
	return sync.OnceValue(func() *Lexicon {
		var source strings.Builder
		for _, name := range names {
			source.WriteString(List(name))
		}
		return NewLexicon(source.String())
	})
}
