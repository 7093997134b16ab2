package oauth

import (
	"net"
	"strings"
	"testing"
)

// This only asks the check. Nothing is dialled.
func TestOnlyPublicAddressesPassTheCheck(t *testing.T) {
	for list, want := range map[string]bool{
		"1.2.3.4 100.128.0.1 172.32.0.1 ::ffff:1.2.3.4 2a00:1::1":                                       true,
		"0.0.0.0 0.1.2.3 127.0.0.1 127.9.9.9 10.0.0.1 172.16.0.1 192.168.1.1 169.254.0.1 100.64.0.1":    false,
		"192.0.0.1 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 name.example":                         false,
		":: ::1 fe80::1 fe80::1%eth0 fc00::1 fec0::1 ff02::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1": false,
		"2002:a00:1::1 2001::1 2001:db8::1 2001:db8::1%eth0":                                            false,
	} {
		for address := range strings.FieldsSeq(list) {
			if passes := refusePrivate("tcp", net.JoinHostPort(address, "443"), nil) == nil; passes != want {
				t.Errorf("%s: passes is %v", address, passes)
			}
		}
	}
}
