package stylesheets

import (
	"net/url"
	"os"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"webmcpd/proxy/scan/fetch"
	"webmcpd/synth/page"
	"webmcpd/synth/page/style"
)

// InFolder returns the loader for pages that were saved with their stylesheets. It reads nothing outside the folder.
func InFolder(folder string) page.StyleLoader {
	const kept = 32
	sheets, _ := lru.New[string, *style.Sheet](kept) // it fails only for a size below one
	return func(address *url.URL) *style.Sheet {
		sheet, isKnown := sheets.Get(address.Path)
		if !isKnown {
			sheet = readFile(folder, strings.TrimPrefix(address.Path, "/"))
			sheets.Add(address.Path, sheet)
		}
		return sheet
	}
}

func readFile(folder, name string) *style.Sheet {
	file, err := os.OpenInRoot(folder, name)
	if err != nil {
		return nil
	}
	defer file.Close()
	text, err := fetch.ReadAll(file, maxBytes)
	if err != nil {
		return nil
	}
	return style.Parse(string(text))
}
