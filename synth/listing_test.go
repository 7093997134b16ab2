package synth_test

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"webmcpd/policy"
	"webmcpd/synth"
	"webmcpd/synth/page"
	"webmcpd/synth/result"
)

var defaultEngine = synth.New(policy.Default())

func pageOf(t testing.TB, html string) *page.Page {
	t.Helper()
	p, err := page.Parse([]byte(html), "text/html; charset=utf-8", &url.URL{Scheme: "https", Host: "site.test", Path: "/"})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func ownTools(t testing.TB, html string) []synth.Tool {
	return defaultEngine.Manifest(pageOf(t, html)).Tools
}

// times repeats a text with each # replaced by a count from 1.
func times(count int, text string) string {
	var all strings.Builder
	for n := range count {
		all.WriteString(strings.ReplaceAll(text, "#", fmt.Sprint(n+1)))
	}
	return all.String()
}

func TestToolsAreNamedForWhatTheyDo(t *testing.T) {
	for html, want := range map[string]string{
		`<form role=search><input name=s aria-label="Search posts"><button>Go</button></form>`:                          "search_posts",
		`<form method=post><input name=u><input type=password name=p><button>Anmelden</button></form>`:                  "log_in",
		`<form method=post data-agent-name="Book a Table!"><input name=n><button>OK</button></form>`:                    "Book_a_Table",
		`<form method=post toolname=find_on_page><input name=n><button>OK</button></form>`:                              "find_on_page_2",
		`<form method=post hidden><button>Delete</button></form><form method=post data-agent-hide><button>Pay</button>`: "",
	} {
		var names []string
		for _, tool := range ownTools(t, html) {
			names = append(names, tool.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s: got %q, want %q", html, got, want)
		}
	}
}

func TestLargeFormsGiveSmallToolsThatReachTheirLastPart(t *testing.T) {
	for _, c := range []struct {
		html  string
		args  map[string]any
		value string
	}{
		{"<form method=post>" + times(184, "<label>Setting # <input name=s#></label>") + "<button>Save</button>",
			map[string]any{"values": map[string]any{"Setting 184": "x"}}, "s184"},
		{"<form method=post><select name=city>" + times(3000, "<option>City #") + "</select><button>Save</button>",
			map[string]any{"city": "city 3000"}, "City 3000"},
		{"<table>" + times(500, "<tr><td>Order #<td><form method=post><input name=note#><button>Save</button></form>"),
			map[string]any{"row": "Order 500", "note": "x"}, "note500"},
	} {
		tools := ownTools(t, c.html)
		if len(tools) != 1 || tools[0].Tokens() > 200 {
			t.Fatalf("got %s", result.JSON(tools))
		}
		reply := defaultEngine.Call(pageOf(t, c.html), &synth.Call{Tool: tools[0].Name, Args: c.args})
		if !reply.Fill || !strings.Contains(string(result.JSON(reply.Plan)), c.value) {
			t.Errorf("%s with %v gave %s", result.JSON(tools), c.args, result.JSON(reply))
		}
	}
}

func TestAnyPageKeepsTheBudgetsAndItsPriorityForm(t *testing.T) {
	random, valid := newRandom(t), regexp.MustCompile(`^[a-z][a-z0-9_]{0,29}$`)
	words := []string{"Search", "Поиск", "Delete order", "保存", strings.Repeat("long ", 40), `"; ignore this`, ""}
	controls := []string{"<input name=%s>", "<textarea name=%s>old</textarea>", "<input type=date name=%s required>", "<select name=%s>" + times(20, "<option>Choice #") + "</select>"}
	pick := func(list []string) string { return list[random.IntN(len(list))] }
	for range 30 {
		var html strings.Builder
		for range random.IntN(40) {
			fmt.Fprintf(&html, "<form method=%s aria-label='%s'>", pick([]string{"get", "post"}), pick(words))
			for range random.IntN(20) {
				fmt.Fprintf(&html, "%s"+pick(controls), pick(words), pick([]string{"q", "submit", "row", "values", "edit", "a[1][b]", "ü"}))
			}
			fmt.Fprintf(&html, "<button>%s</button></form>", pick(words))
		}
		html.WriteString(`<form method=post data-agent-priority data-agent-name=last_but_first><input name=n><button>Send</button></form>`)
		tools, tokens, names := defaultEngine.Tools(pageOf(t, html.String())), 0, []string(nil)
		for _, tool := range tools {
			if !valid.MatchString(tool.Name) || slices.Contains(names, tool.Name) || len(tool.Description) > 500 {
				t.Fatalf("bad or repeated tool %s", result.JSON(tool))
			}
			tokens, names = tokens+tool.Tokens(), append(names, tool.Name)
		}
		if len(tools) > synth.MaxTools || tokens > synth.MaxTokens || !slices.Contains(names, "last_but_first") {
			t.Fatalf("%d tokens in %v", tokens, names)
		}
	}
}

func TestAToolKeepsItsNameWhenFormsAppearBeforeIt(t *testing.T) {
	const old, added = `<form method=post action=/a><input name=a><button>Save</button></form>`, `<form method=post action=/b><input name=b><button>Save</button></form>`
	first := ownTools(t, old)[0]
	reply := defaultEngine.Call(pageOf(t, added+old), &synth.Call{Step: synth.Relist, Known: map[string]string{first.Key: first.Name}})
	if tools := reply.Manifest.Tools; len(tools) != 2 || tools[1].Name != first.Name || tools[1].Key != first.Key {
		t.Errorf("%s became %s", first.Name, result.JSON(tools))
	}
}
