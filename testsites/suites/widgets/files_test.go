package widgets_test

import (
	"strings"
	"testing"
)

func TestAnAgentAttachesFilesWhoseContentItSupplies(t *testing.T) {
	p := open(t, "files")
	for reason, file := range map[string]any{
		"person's disk": "/etc/hostname",
		"takes only":    values{"name": "run.exe", "text": "x"},
		"plain one":     values{"name": "../sales.csv", "text": "x"},
		"at most":       values{"name": "sales.csv", "text": strings.Repeat("x", 1<<20+1)},
	} {
		if result := p.try("Report", file); !strings.Contains(result.String("message"), reason) {
			t.Errorf("want a failure with %q, got %s", reason, result.JSON())
		}
	}
	p.set("Report", values{"name": "sales.csv", "text": "town,sum\nLima,12\n"})
	p.set("Photos", []values{{"name": "a.png", "base64": "iVBORw=="}, {"name": "b.png", "base64": "AAEC"}})
	p.submit()
	for _, part := range []string{`filename="sales.csv"`, "town,sum\nLima,12\n", "image/png\r\n\r\n\x89PNG\r\n", "\r\n\x00\x01\x02\r\n"} {
		if body := p.site.Writes()[0].Body; !strings.Contains(body, part) {
			t.Errorf("no %q in %q", part, body)
		}
	}
}

func TestAnUploadThatStartsAtOnceIsShownToThePersonFirst(t *testing.T) {
	p := open(t, "files")
	file := values{"name": "me.txt", "text": "Hello there"}
	// The form would be gone before the upload had finished.
	p.Expect("invalid", p.formTool(), values{"avatar": file, "submit": "Save"})
	pending := p.Start(p.formTool(), values{"avatar": file})
	if text := p.Panel().Text(); !strings.Contains(text, "me.txt (11 bytes): Hello there") || len(p.site.Writes()) > 0 {
		t.Errorf("the panel says %q, and the site has %v", text, p.site.Writes())
	}
	p.Panel().Approve()
	result := pending.Wait()
	if result.Status() != "done" || len(p.site.Writes()) != 1 || p.site.Writes()[0].Body != "Hello there" {
		t.Errorf("got %s, and the site has %v", result.JSON(), p.site.Writes())
	}
}
