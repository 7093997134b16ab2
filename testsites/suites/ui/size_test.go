package ui_test

import (
	"path"
	"regexp"
	"testing"

	"webmcpd/shim"
)

var staticImport = regexp.MustCompile(`from ?["'](\.[^"']+)["']`)

func TestFirstCallLoadsLittle(t *testing.T) {
	modules, err := shim.Modules()
	if err != nil {
		t.Fatal(err)
	}
	loaded := map[string]bool{}
	var load func(name string) int
	load = func(name string) int {
		if loaded[name] {
			return 0
		}
		loaded[name] = true
		size := len(modules[name])
		if size == 0 {
			t.Fatalf("no module %s", name)
		}
		for _, match := range staticImport.FindAllSubmatch(modules[name], -1) {
			size += load(path.Join(path.Dir(name), string(match[1])))
		}
		return size
	}

	read, panel := load("ui/marks.js")+load("ui/inspector.js"), load("ui/panel.js")
	t.Logf("a read loads %d bytes, and the panel %d more", read, panel)
	if read > 6300 || panel > 13000 {
		t.Error("want at most 6300 and 13000")
	}
}
