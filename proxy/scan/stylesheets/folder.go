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
	open := func(name string) (*os.File, error) { return os.OpenInRoot(folder, name) }
	return func(address *url.URL) *style.Sheet {
		sheet, isKnown := sheets.Get(address.Path)
		if !isKnown {
			if text, err := fetch.ReadFile(open, strings.TrimPrefix(address.Path, "/")); err == nil {
				sheet = style.Parse(string(text))
			}
			sheets.Add(address.Path, sheet)
		}
		return sheet
	}
}
