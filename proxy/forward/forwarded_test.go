package forward

import (
	"net/http"
	"net/netip"
	"testing"
)

func TestTheClientIsTheNearestUntrustedHop(t *testing.T) {
	trusted := TrustedProxies{netip.MustParsePrefix("10.0.0.0/8")}
	for peer, want := range map[string]string{"10.0.0.1:9": "192.0.2.2", "192.0.2.7:9": "192.0.2.7"} {
		r := &http.Request{RemoteAddr: peer, Header: http.Header{"X-Forwarded-For": {"192.0.2.1, 192.0.2.2", "10.0.0.2"}}}
		if got := trusted.ClientAddr(r); got.String() != want {
			t.Errorf("from %s: %s, want %s", peer, got, want)
		}
	}
}
