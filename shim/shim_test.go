package shim

import (
	"strings"
	"testing"
	"unicode"
)

func TestMinifyingKeepsDeclarationsInOrder(t *testing.T) {
	got, err := shrinkScript("test", []byte("export async function f(o) {\n  const a = await first();\n  const { b } = o;\n  return a + b;\n}"))
	if text := string(got); err != nil || strings.Index(text, "first()") > strings.Index(text, "{b:") || strings.Contains(text, "debugger") {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestModulesReadTheSameInAnyCharset(t *testing.T) {
	all, err := Modules()
	if err != nil || all["core.js"] == nil {
		t.Fatal(err)
	}
	boot, err := Boot([]byte("{}"))
	if err != nil || strings.ContainsFunc(string(boot), func(r rune) bool { return r > unicode.MaxASCII }) {
		t.Errorf("boot is not ASCII: %v", err)
	}
}
