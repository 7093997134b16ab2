package coding

import "testing"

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
