package page

import "testing"

func TestStylesAreReadDeclarationByDeclaration(t *testing.T) {
	for style, want := range map[string]Flags{
		"DISPLAY : None !important": DisplayNone, "color:red;\n/* was: block; */ display:none": DisplayNone, "opacity:0; visibility:hidden": DisplayNone,
		"position:absolute;left:-9999px": Offscreen, "clip: rect(1px 1px 1px 1px)": Offscreen, "height:0px;": Offscreen,
		"/* display:none */": 0, "*display:none": 0, "line-height:0": 0, "background-color:transparent": 0, "opacity:0.5": 0, "left:-12px": 0,
	} {
		if got := styleFlags(style); got != want {
			t.Errorf("%q: got %v, want %v", style, got, want)
		}
	}
}
