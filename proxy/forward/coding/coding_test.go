package coding

import (
	"bytes"
	"io"
	"testing"
)

func TestTheClientsWeightsComeBeforeOurs(t *testing.T) {
	for accepted, want := range map[string]Coding{
		"": Identity, "GZIP": Gzip, "zstd;q=0.1, gzip": Gzip, "gzip;q=0": Identity, "br ; q=0.9, deflate;q=0.9": Brotli,
		"*": Gzip, "*, gzip;q=0": Identity, "identity, gzip;q=0.5": Identity, "gzip;q=high": Identity, "compress": Identity,
	} {
		if got := Best([]string{accepted}); got != want {
			t.Errorf("%q: got %q, want %q", accepted, got, want)
		}
	}
}

func TestInACrowdOfStreamsFurtherOnesHoldNoCompressor(t *testing.T) {
	accepted := []string{"gzip, deflate, br, zstd"}
	for range 3 * crowd {
		var encoded bytes.Buffer
		name := Best(accepted)
		w := NewWriter(name, &encoded)
		io.WriteString(w, "first, ")
		w.Flush()
		t.Cleanup(func() {
			io.WriteString(w, "then the rest")
			w.Close()
			w.Release()
			if text, err := io.ReadAll(NewReader(name, &encoded)); string(text) != "first, then the rest" || err != nil {
				t.Errorf("%s gave %q: %v", name, text, err)
			}
		})
	}
	if held := holders.Load(); held != crowd || Best(accepted) != Gzip {
		t.Errorf("%d compressors are held, and the best is %s", held, Best(accepted))
	}
}
