// Package shim embeds the script that runs in the site's pages.
package shim

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/tdewolff/minify/v2"
	"github.com/tdewolff/minify/v2/css"
	"github.com/tdewolff/minify/v2/js"
)

//go:embed src
var source embed.FS

// Boot returns the blocking script that every visitor loads, with config, a
// JSON object in ASCII, built in.
//
// A blocking script cannot be a module, so the files in src/boot share one
// function's scope. They only declare things; start runs them.
func Boot(config []byte) ([]byte, error) {
	files, err := fs.Glob(source, "src/boot/*.js")
	if err != nil {
		return nil, err
	}
	text := []byte(`(()=>{"use strict";`)
	for _, file := range files {
		part, err := source.ReadFile(file)
		if err != nil {
			return nil, err
		}
		text = append(text, part...)
	}
	return shrinkScript("boot", fmt.Appendf(text, "start(%s)})()", config))
}

// Modules returns every minified ES module, keyed by its path under src. The
// stylesheet x.css becomes the module x.css.js, whose default export is its
// text. Callers share the map and must not change it.
func Modules() (map[string][]byte, error) { return modules() }

var modules = sync.OnceValues(func() (map[string][]byte, error) {
	all := map[string][]byte{}
	err := fs.WalkDir(source, "src", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path.Dir(file) == "src/boot" {
			return err
		}
		text, err := source.ReadFile(file)
		if err != nil {
			return err
		}
		name := strings.TrimPrefix(file, "src/")
		switch path.Ext(name) {
		case ".js":
			all[name], err = shrinkScript(name, text)
		case ".css":
			all[name+".js"], err = stylesheetModule(name, text)
		}
		return err
	})
	return all, err
})

func stylesheetModule(name string, text []byte) ([]byte, error) {
	text, err := shrink(css.Minify, name, text)
	if err != nil {
		return nil, err
	}
	module := bytes.NewBufferString("export default")
	encoder := json.NewEncoder(module)
	encoder.SetEscapeHTML(false)
	err = encoder.Encode(string(text))
	return module.Bytes(), err
}

const barrier = "debugger;"

var destructuring = regexp.MustCompile(`(?m)^[ \t]*(const|let) [\[{]`)

// shrinkScript works round a fault in the minifier, which joins neighbouring
// declarations and then moves a destructuring one to the front, past an await
// or any other effect. A statement between them keeps them apart.
func shrinkScript(name string, text []byte) ([]byte, error) {
	text, err := shrink(js.Minify, name, destructuring.ReplaceAll(text, []byte(barrier+"$0")))
	return bytes.ReplaceAll(text, []byte(barrier), nil), err
}

func shrink(minifier minify.MinifierFunc, name string, text []byte) ([]byte, error) {
	var out bytes.Buffer
	if err := minifier(minify.New(), &out, bytes.NewReader(text), nil); err != nil {
		return nil, fmt.Errorf("minifying %s: %w", name, err)
	}
	return out.Bytes(), nil
}
