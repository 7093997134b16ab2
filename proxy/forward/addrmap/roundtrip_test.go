package addrmap

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"

	"pgregory.net/rapid"
)

const own, public = "http://legacy.test:8080", "https://a-longer-public-name.test"

var escapings = []func(string) string{
	func(text string) string { return text },
	html.EscapeString,
	asJSON,
	func(text string) string { return strings.ReplaceAll(asJSON(text), "/", `\/`) },
	func(text string) string { return html.EscapeString(asJSON(text)) },
	func(text string) string { return asJSON(asJSON(text)) },
	url.QueryEscape,
	func(text string) string { return url.QueryEscape(asJSON(text)) },
}

func asJSON(text string) string { return string(escapeForScript([]byte(text))) }

// drawText draws a text in which ORIGIN stands for an address.
func drawText(t *rapid.T) string {
	words := rapid.SampledFrom([]string{"ORIGIN", "ORIGIN/a", `<a href="ORIGIN/b">`, "é", "😀", "a|b", "x\ny", `";`, "7:T1,"})
	return strings.Join(rapid.SliceOfN(words, 1, 6).Draw(t, "words"), " ")
}

func at(origin, text string) string { return strings.ReplaceAll(text, "ORIGIN", origin) }

// cutUp returns a reader that gives a text in pieces of one size.
func cutUp(t *rapid.T, text string) io.Reader {
	var pieces []io.Reader
	for size := rapid.IntRange(1, 90).Draw(t, "size"); text != ""; text = text[min(size, len(text)):] {
		pieces = append(pieces, strings.NewReader(text[:min(size, len(text))]))
	}
	return io.MultiReader(pieces...)
}

func copied(r *Replacer, src io.Reader) string {
	var mapped strings.Builder
	r.Copy(&mapped, src)
	return mapped.String()
}

func TestOutAndBackIsTheIdentityHoweverTheSiteSpellsItsAddress(t *testing.T) {
	spellings := rapid.SampledFrom([]string{
		"http://legacy.test", "https://legacy.test", "http://legacy.test:80", "HTTP://Legacy.Test", "//legacy.test", "wss://legacy.test",
		public, "http://a-longer-public-name.test",
	})
	rapid.Check(t, func(t *rapid.T) {
		m := between("http://legacy.test", public)
		var written string
		for i, spelling := range rapid.SliceOf(spellings).Draw(t, "spellings") {
			written += fmt.Sprintf(`"%s/page/%d?a=1",`, spelling, i)
		}
		written = strings.ReplaceAll(written, "/", rapid.SampledFrom([]string{"/", `\/`}).Draw(t, "slash"))
		seen := copied(m.Out, cutUp(t, written))
		if strings.Contains(strings.ToLower(seen), "legacy") {
			t.Fatalf("visitors see %s", seen)
		}
		escape := rapid.SampledFrom([]func(string) string{asJSON, url.QueryEscape}).Draw(t, "escaping")
		if back := copied(m.backInBody, cutUp(t, escape(seen))); back != escape(written) {
			t.Fatalf("\n got %s\nwant %s", back, escape(written))
		}
	})
}

func TestAnAddressNeverSeenComesBackInTheSitesOnlySpelling(t *testing.T) {
	m := between("http://legacy.test", public)
	m.Out.String("https://legacy.test/a")
	check(t, m.Back, map[string]string{public + "/b": "https://legacy.test/b"})
	m.Out.String("http://legacy.test/c")
	check(t, m.Back, map[string]string{public + "/b": "http://legacy.test/b", public + "/a": "https://legacy.test/a"})
}

func TestTypedTextComesBackAsTyped(t *testing.T) {
	addresses := rapid.SampledFrom([]string{own, public, "http://a-longer-public-name.test", public + ":443", "https://other.test/?u=" + url.QueryEscape(public)})
	rapid.Check(t, func(t *rapid.T) {
		m := between(own, public)
		var typing strings.Builder
		for i, address := range rapid.SliceOf(addresses).Draw(t, "addresses") {
			around := rapid.SampledFrom([]string{"%s/%d\n", "open %s/%d. ", "[a](%s/%d)"}).Draw(t, "around")
			fmt.Fprintf(&typing, around, address, i)
		}
		typed := typing.String()
		stored := unescapeQuery(copied(m.backInBody, cutUp(t, url.QueryEscape(typed))))
		if shown := copied(m.Out.InText(), cutUp(t, stored)); shown != typed {
			t.Fatalf("typed %q\nstored %q\nshown %q", typed, stored, shown)
		}
	})
}

func TestSerializedStringsKeepTrueLengthsBothWays(t *testing.T) {
	serialize := func(text string) string { return fmt.Sprintf(`a:2:{i:0;s:%d:"%s";i:1;s:1:"x";}`, len(text), text) }
	rapid.Check(t, func(t *rapid.T) {
		m := between(own, public)
		text, depth := drawText(t), rapid.IntRange(1, 2).Draw(t, "depth")
		written, seen := at(own, text), at(public, text)
		for range depth {
			written, seen = serialize(written), serialize(seen)
		}
		escape := rapid.SampledFrom(escapings).Draw(t, "escaping")
		if got := copied(m.Out.InText(), cutUp(t, escape(written))); got != escape(seen) {
			t.Fatalf("out:\n got %s\nwant %s", got, escape(seen))
		}
		if got := copied(m.backInBody, cutUp(t, escape(seen))); got != escape(written) {
			t.Fatalf("back:\n got %s\nwant %s", got, escape(written))
		}
	})
	check(t, between(own, public).Out, map[string]string{`s:3:"` + own + `";`: `s:3:"` + public + `";`, `s:99:"` + own: `s:99:"` + public})
}

func TestUpdatePanelRepliesKeepTrueLengths(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOf(rapid.Custom(drawText)).Draw(t, "texts")
		reply := func(origin string) string {
			var records strings.Builder
			for _, text := range texts {
				fmt.Fprintf(&records, "%d|updatePanel|p1|%s|", len(utf16.Encode([]rune(at(origin, text)))), at(origin, text))
			}
			return "1|#||4|" + records.String() + fmt.Sprintf("%d|pageRedirect||%s|", len(url.QueryEscape(origin)), url.QueryEscape(origin))
		}
		if got := copied(between(own, public).Out, cutUp(t, reply(own))); got != reply(public) {
			t.Fatalf("\n got %s\nwant %s", got, reply(public))
		}
	})
}

func flightRows(origin string, texts []string) string {
	var rows strings.Builder
	for i, text := range texts {
		text = at(origin, text)
		fmt.Fprintf(&rows, "%x:T%x,%s%x:[\"%s\"]\n", 2*i, len(text), text, 2*i+1, asJSON(text))
	}
	return rows.String()
}

func TestFlightRowsKeepTrueLengths(t *testing.T) {
	binary := fmt.Sprintf("ff:o%x,%s", len(own), own)
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOf(rapid.Custom(drawText)).Draw(t, "texts")
		if got := copied(between(own, public).Out, cutUp(t, flightRows(own, texts)+binary)); got != flightRows(public, texts)+binary {
			t.Fatalf("got %s", got)
		}
	})
}

var pushed = regexp.MustCompile(`push\((\[[13],.*?\])\)</script>`)

// joinPushes reads a page's flight data as Next.js does.
func joinPushes(page string) (data string) {
	for _, match := range pushed.FindAllStringSubmatch(page, -1) {
		var entry []any
		json.Unmarshal([]byte(match[1]), &entry)
		piece := entry[1].(string)
		if entry[0] == 3.0 {
			decoded, _ := base64.StdEncoding.DecodeString(piece)
			piece = string(decoded)
		}
		data += piece
	}
	return data
}

func TestInlineFlightDataStaysValidWhereverItIsCut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOf(rapid.Custom(drawText)).Draw(t, "texts")
		var scripts strings.Builder
		for rest := flightRows(own, texts); rest != ""; {
			piece := rest[:rapid.IntRange(1, len(rest)).Draw(t, "piece")]
			entry := `1,"` + asJSON(piece)
			if strings.ToValidUTF8(piece, "") != piece {
				entry = `3,"` + base64.StdEncoding.EncodeToString([]byte(piece))
			}
			fmt.Fprintf(&scripts, `<script>self.__next_f.push([%s"])</script>`, entry)
			rest = rest[len(piece):]
		}
		page := "<script>(self.__next_f=self.__next_f||[]).push([0])</script>" + scripts.String()
		out := between(own, public).Out
		if got := joinPushes(copied(out, out.PrepareInlineFlight(cutUp(t, page)))); got != flightRows(public, texts) {
			t.Fatalf("\n got %s\nwant %s", got, flightRows(public, texts))
		}
		elsewhere := between("http://other.test", public).Out
		if got, _ := io.ReadAll(elsewhere.PrepareInlineFlight(iotest.HalfReader(strings.NewReader(page)))); !bytes.Equal(got, []byte(page)) {
			t.Fatalf("a page without the address became %s", got)
		}
	})
}
