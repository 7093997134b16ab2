// Package shim embeds the script that runs in the site's pages.
package shim

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"strings"
	"sync"

	"github.com/tdewolff/minify/v2"
	"github.com/tdewolff/minify/v2/js"
)

//go:embed src
var source embed.FS

// Modules returns every minified script, keyed by its path under src.
// Callers share the map and must not change it.
func Modules() (map[string][]byte, error) { return minified() }

var minified = sync.OnceValues(func() (map[string][]byte, error) {
	modules := map[string][]byte{}
	err := fs.WalkDir(source, "src", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".js") {
			return err
		}
		text, err := source.ReadFile(path)
		if err != nil {
			return err
		}
		var out bytes.Buffer
		if err := js.Minify(minify.New(), &out, bytes.NewReader(text), nil); err != nil {
			return fmt.Errorf("minifying %s: %w", path, err)
		}
		modules[strings.TrimPrefix(path, "src/")] = out.Bytes()
		return nil
	})
	return modules, err
})
