// Package npm gives tests the third-party libraries and clients that testsites/package.json lists.
package npm

import (
	"cmp"
	"encoding/json"
	"net/http"
	"os"
	"testing"

	"webmcpd/testsites/harness/checkout"
)

// Prefix is the URL path under which Handler serves the installed packages.
const Prefix = "/npm/"

// Path returns the absolute path of an installed file, such as "jquery/dist/jquery.js".
// It fails the test if the file is missing.
func Path(t testing.TB, name string) string {
	t.Helper()
	path := checkout.Path("testsites/node_modules/" + name)
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("%v: run `npm ci` in testsites", err)
	}
	return path
}

// Handler serves the installed packages under Prefix: "/npm/jquery/dist/jquery.js".
func Handler(t testing.TB) http.Handler {
	t.Helper()
	return http.StripPrefix(Prefix, http.FileServer(http.Dir(Path(t, "."))))
}

var codeMirrorPackages = []string{
	"codemirror6", "@codemirror/autocomplete", "@codemirror/commands", "@codemirror/language", "@codemirror/lint",
	"@codemirror/search", "@codemirror/state", "@codemirror/streamparser", "@codemirror/view", "@lezer/common", "@lezer/highlight", "@lezer/lr",
	"@marijn/find-cluster-break", "crelt", "style-mod", "w3c-keyname",
}

// CodeMirrorImportMap returns a script element that lets a page import "codemirror6" from Handler.
// CodeMirror 6 is published as ES modules only.
func CodeMirrorImportMap(t testing.TB) string {
	t.Helper()
	imports := map[string]string{}
	for _, name := range codeMirrorPackages {
		var manifest struct{ Module, Main string }
		data, err := os.ReadFile(Path(t, name+"/package.json"))
		if err == nil {
			err = json.Unmarshal(data, &manifest)
		}
		if err != nil {
			t.Fatal(err)
		}
		imports[name] = Prefix + name + "/" + cmp.Or(manifest.Module, manifest.Main)
	}
	encoded, _ := json.Marshal(imports) // strings always encode
	return `<script type="importmap">{"imports":` + string(encoded) + `}</script>`
}
