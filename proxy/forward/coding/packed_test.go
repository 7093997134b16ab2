package coding

import (
	"bytes"
	"compress/gzip"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"webmcpd/proxy/inject/stencil"
)

func TestMain(m *testing.M) {
	flag.Set("rapid.seed", "1")
	m.Run()
}

// prose is text that compresses as a page does, and refers back to other prose.
func prose(seed uint64, length int) string {
	random, text := rand.New(rand.NewPCG(seed, 0)), strings.Builder{}
	for text.Len() < length {
		fmt.Fprintf(&text, `<a href="/%d">%x</a> `, random.IntN(300), random.IntN(2000))
	}
	return text.String()
}

var shelf = stencil.NewShelf[stencil.Lazy[Packed]](8 << 20)

// repeated returns the length that a body is sent in, or 0 if it is no repeat. The standard library checks the result.
func repeated(t interface{ Fatalf(string, ...any) }, name, body string) int {
	shared, holes := shelf.Match(stencil.Text{Name: name, Bytes: []byte(body)})
	if shared == nil {
		return 0
	}
	packed := shared.Get(func() *Packed { return Pack([]byte(body), holes) })
	if packed == nil {
		return 0
	}
	encoded := packed.Append(nil, []byte(body), holes)
	if encoded == nil {
		return 0
	}
	reader, err := gzip.NewReader(bytes.NewReader(encoded))
	if err != nil {
		t.Fatalf("%v", err)
	}
	if decoded, err := io.ReadAll(reader); string(decoded) != body || err != nil {
		t.Fatalf("%v:\n got %.200q\nwant %.200q", err, decoded, body)
	}
	return len(encoded)
}

func TestARepeatedBodyDecodesToItself(t *testing.T) {
	words := []*rapid.Generator[string]{
		rapid.Just("fixed"), rapid.StringMatching(`[0-9a-f]{10}`), rapid.StringMatching(`[0-9]{1,4}`), rapid.StringMatching(`[A-Za-z0-9+/]{1,40}`), rapid.StringMatching(`0{12}|1{12}`),
	}
	between := rapid.SampledFrom([]string{"", " ", `","`, " 000000000000 ", "<é>", " " + prose(1, 30), " " + prose(2, 9000), " " + prose(3, 70_000)})
	bodies, repeats := 0, 0
	rapid.Check(t, func(t *rapid.T) {
		kinds := rapid.SliceOfN(rapid.SampledFrom(words), 0, 6).Draw(t, "kinds")
		fixed := rapid.SliceOfN(between, len(kinds)+1, len(kinds)+1).Draw(t, "between")
		bodies++
		for range 10 {
			body := []byte(fixed[0])
			for i, kind := range kinds {
				body = append(body, kind.Draw(t, "word")+fixed[i+1]...)
			}
			if repeated(t, fmt.Sprint("property ", bodies), string(body)) > 0 {
				repeats++
			}
		}
	})
	if repeats < bodies {
		t.Errorf("only %d of %d bodies were repeats", repeats, 10*bodies)
	}
}

func TestOnlyBodiesThatStaySmallAndWholeAreRepeated(t *testing.T) {
	text := prose(1, 20_000)
	for name, c := range map[string]struct {
		body func(token string) string
		want bool
	}{
		"a few tokens":         {func(token string) string { return text + token + prose(2, 5000) + token }, true},
		"a token in every row": {func(token string) string { return strings.Repeat(prose(1, 200)+token, 100) }, false},
		"zeros like a hole's":  {func(token string) string { return text + token + strings.Repeat("\x00", 64) }, false},
	} {
		var body string
		var length int
		for i := range 8 {
			body = c.body(fmt.Sprintf("%010x", rand.New(rand.NewPCG(uint64(i), 0)).Uint64()>>24))
			length = repeated(t, t.Name()+name, body)
		}
		if plain := len(Append(nil, Gzip, []byte(body))); length > plain || (length > 0) != c.want {
			t.Errorf("%s: %d bytes as a repeat, and %d compressed anew", name, length, plain)
		}
	}
}

func TestAWordTooLongForOneBlockIsCompressedAnew(t *testing.T) {
	text := prose(1, 300_000)
	for length := range 8 {
		repeated(t, t.Name(), text+strings.Repeat("a", 1+length))
	}
	if repeated(t, t.Name(), text+strings.Repeat("a", 1000)) == 0 || repeated(t, t.Name(), text+strings.Repeat("a", 70_000)) > 0 {
		t.Error("only the shorter word fits a stored block")
	}
}

func FuzzRepeats(f *testing.F) {
	f.Add(`<a href="?t=`, `">`, "a1b2c3d4", "ffff")
	f.Add("", "", "0", "00 0")
	text := prose(1, 4000)
	f.Fuzz(func(t *testing.T, before, after, one, other string) {
		name := fmt.Sprint(t.Name(), before, after, one, other)
		for _, word := range []string{one, other, one, other, other, one, other + one, one} {
			repeated(t, name, before+word+after+text+before+word+after)
		}
	})
}
