package page

import (
	"net/url"
	"strings"
	"testing"

	"webmcpd/synth/page/style"
)

func styled(t *testing.T, markup string, files map[string]string) Visibility {
	t.Helper()
	load := func(address *url.URL) *style.Sheet {
		if text, exists := files[address.Path]; exists {
			return style.Parse(text)
		}
		return nil
	}
	p, err := ParseWithStyles([]byte(markup), "text/html", &url.URL{Scheme: "http", Host: "site.test", Path: "/"}, load)
	if err != nil {
		t.Fatal(err)
	}
	return p.Elements[0].ByID("x").Visibility
}

func TestTheCascadeDecidesWhatIsHidden(t *testing.T) {
	const markup = `<html class=no-js><link rel=stylesheet href=/s.css><h1>Title</h1><div class=box><p id=x class="a md:b" data-off>Words</p></div>`
	for css, want := range map[string]Visibility{
		"\uFEFF.a{DISPLAY : None}":                                       NotRendered,
		`.b, .box > P{visibility:hidden}`:                                NotRendered,
		`[data-off]{display:none}`:                                       NotRendered,
		`:is(.box, .other) :where(.a){display:none}`:                     NotRendered,
		`.box{color:red; .a{display:none}}`:                              NotRendered,
		`.a{*zoom:1; oops; display:none} }} .c{`:                         NotRendered,
		`.box .a{display:none} .a{display:block}`:                        NotRendered,
		`.a{display:none!important} #x{display:block}`:                   NotRendered,
		`.a{display:none} @layer base{#x{display:block}}`:                NotRendered,
		`@media screen and (min-width:48em){.a{display:none}}`:           NotRendered,
		`@media (600px <= width < 1400px){.a{display:none}}`:             NotRendered,
		`@media not print{.a{display:none}}`:                             NotRendered,
		`@supports (display:grid){.a{display:none}}`:                     NotRendered,
		`.a{display:none} .a{display:block}`:                             Visible,
		`.a{display:none} @media(min-width:768px){.md\:b{display:flex}}`: Visible,
		`@media print{.a{display:none}}`:                                 Visible,
		`@media only screen and (max-width:767.98px){.a{display:none}}`:  Visible,
		`@media (prefers-color-scheme:dark){.a{display:none}}`:           Visible,
		`@keyframes p{to{opacity:0}} /* .a{display:none} */`:             Visible,
		`.a::after, .a:before, .a:hover, .a:empty{display:none}`:         Visible,
		`.no-js .a{display:none}`:                                        Visible,
		`body{display:none}`:                                             Visible,
		`.box{font-size:0; height:0; margin-left:-500px}`:                Visible,
		`.a{opacity:0; transition:opacity 1s}`:                           Visible,
		`.a{opacity:0}`:                                                  VisuallyHidden,
		`.a{position:absolute; left:-999em}`:                             VisuallyHidden,
		`.a{clip:rect(0,0,0,0)}`:                                         VisuallyHidden,
		`.box{max-height:0} div{overflow:hidden}`:                        VisuallyHidden,
		`.a{display:none} .box:hover .a{display:block}`:                  VisuallyHidden,
	} {
		if got := styled(t, markup, map[string]string{"/s.css": css}); got != want {
			t.Errorf("%s: visibility %d, want %d", css, got, want)
		}
	}
}

func TestAPagesSheetsAreGatheredInOrder(t *testing.T) {
	files := map[string]string{
		"/css/hide.css": `.a{display:none}`, "/css/show.css": `.a, .hidden{display:block}`,
		"/css/all.css": `@import url("hide.css"); @import 'show.css' print;`, "/loop.css": `@import "loop.css"; .a{display:none}`,
	}
	const hide, text = `<link rel=stylesheet href=/css/hide.css>`, `<p id=x class=a>Words`
	for markup, want := range map[string]Visibility{
		`<link rel=STYLESHEET href=css/all.css>` + text:                          NotRendered,
		`<link rel=stylesheet href=loop.css>` + text:                             NotRendered,
		`<base href=/css/><style>@import "hide.css";</style>` + text:             NotRendered,
		`<style>.a{display:block}</style>` + hide + text:                         NotRendered,
		`<link rel=stylesheet href=//cdn.test/b.css><p id=x class="modal fade">`: NotRendered,
		hide + `<style>.a{display:block}</style>` + text:                         Visible,
		hide + `<p id=x class=a style="display:flex">`:                           Visible,
		hide + `<p id=x class=modal>`:                                            Visible,
		hide + `<div class=a><main><p id=x>Words</main></div>`:                   Visible,
		`<link rel=stylesheet href=/css/show.css><p id=x class=hidden>`:          Visible,
		`<link rel=stylesheet media=print href=/css/hide.css>` + text:            Visible,
		`<link rel="alternate stylesheet" href=/css/hide.css>` + text:            Visible,
	} {
		if got := styled(t, markup, files); got != want {
			t.Errorf("%s: visibility %d, want %d", markup, got, want)
		}
	}
}

func TestASelectorThatWouldTakeForeverIsSkipped(t *testing.T) {
	markup := `<style>.none ` + strings.Repeat("div ", 20) + `p{display:none}</style>` + strings.Repeat("<div>", 200) + "<p id=x>"
	if got := styled(t, markup, nil); got != Visible {
		t.Errorf("visibility %d", got)
	}
}

func TestAStyleAttributeIsReadDeclarationByDeclaration(t *testing.T) {
	for declarations, want := range map[string]Visibility{
		"DISPLAY : None !important": NotRendered, "color:red;\n/* was: block; */ display:none": NotRendered, "opacity:0; visibility:hidden": NotRendered,
		"position:absolute;left:-9999px": VisuallyHidden, "clip: rect(1px 1px 1px 1px)": VisuallyHidden, "height:0px;": VisuallyHidden,
		"/* display:none */": Visible, "*display:none": Visible, "line-height:0": Visible, "background-color:transparent": Visible,
		"opacity:0.5": Visible, "left:-12px": Visible,
	} {
		if got := styled(t, `<p id=x style="`+declarations+`">`, nil); got != want {
			t.Errorf("%q: got %v, want %v", declarations, got, want)
		}
	}
}
