package shim

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	comment    = regexp.MustCompile(`(?s)/\*\*.*?\*/`)
	importPath = regexp.MustCompile(`(?:from |import ?\(?)'(\.[^']*\.js)'`)
)

func TestModulesDoNotImportInACircle(t *testing.T) {
	checked := map[string]bool{}
	var visit func(trail []string, file string)
	visit = func(trail []string, file string) {
		if slices.Contains(trail, file) {
			t.Fatalf("import circle: %s > %s", strings.Join(trail, " > "), file)
		}
		if checked[file] || strings.HasSuffix(file, ".css.js") {
			return
		}
		checked[file] = true
		text, err := source.ReadFile(file)
		if err != nil {
			t.Fatalf("imported by %v: %v", trail, err)
		}
		for _, found := range importPath.FindAllSubmatch(comment.ReplaceAll(text, nil), -1) {
			visit(append(trail, file), path.Join(path.Dir(file), string(found[1])))
		}
	}
	err := fs.WalkDir(source, "src", func(file string, _ fs.DirEntry, err error) error {
		if path.Ext(file) == ".js" {
			visit(nil, file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
