package safety

import (
	"embed"
	"sync"

	"webmcpd/safety/words"
)

//go:embed vocabulary/*.txt
var vocabulary embed.FS

var (
	secretWords  = lazyLexicon("secrets")
	actionWords  = lazyLexicon("harmless", "verbs")
	keyWords     = lazyLexicon("parameters")
	purposeWords = lazyLexicon("purposes")
)

func lazyLexicon(lists ...string) func() *words.Lexicon {
	return sync.OnceValue(func() *words.Lexicon {
		var source []byte
		for _, name := range lists {
			list, err := vocabulary.ReadFile("vocabulary/" + name + ".txt")
			if err != nil {
				panic(err)
			}
			source = append(source, list...)
		}
		return words.NewLexicon(string(source))
	})
}
