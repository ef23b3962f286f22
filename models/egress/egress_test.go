package egress_test

import (
	"errors"
	"net/netip"
	"strings"
	"testing"

	"github.com/slipway-portal/slipway/models/egress"
)

// Nothing here connects: the addresses are only judged.
func judge(guard egress.Guard, address string) string {
	if refused, ok := errors.AsType[*egress.RefusedError](guard.Check(netip.MustParseAddr(address))); ok {
		return refused.Sort
	}
	return "admitted"
}

func TestOnlyThePublicInternetIsAdmitted(t *testing.T) {
	for want, addresses := range map[string]string{
		"loopback":   "127.0.0.1 127.255.255.254 ::1 ::1%lo ::ffff:127.0.0.1 64:ff9b::7f00:1",
		"link-local": "169.254.0.1 169.254.169.254 fe80::1 fe80::1%eth0 ::ffff:169.254.0.1 64:ff9b::a9fe:1",
		"private":    "10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 100.64.0.1 100.127.255.255 fd00::1 fc00::1%eth0 ::ffff:10.0.0.1 64:ff9b::a00:1",
		"reserved": "0.0.0.0 0.1.2.3 :: ::ffff:0.0.0.0 255.255.255.255 224.0.0.1 240.0.0.1 192.0.0.192 198.18.0.1 192.0.2.1 " +
			"ff02::1 fec0::1 ::7f00:1 ::ffff:0:7f00:1 64:ff9b:1::a00:1 2002:7f00:1:: 2001::1 2001:db8::1 100::1",
		"admitted": "1.2.3.4 172.15.255.255 172.32.0.0 100.63.255.255 100.128.0.0 223.255.255.255 2a00::1 ::ffff:1.2.3.4 64:ff9b::102:304",
	} {
		for address := range strings.FieldsSeq(addresses) {
			if got := judge(nil, address); got != want {
				t.Errorf("%s is %s, want %s", address, got, want)
			}
		}
	}
	if egress.Guard(nil).Check(netip.Addr{}) == nil {
		t.Error("no address at all is admitted")
	}
}

func TestTheOperatorAllowsRangesAndNoMore(t *testing.T) {
	guard, err := egress.Parse([]string{"10.1.0.0/16", " 127.0.0.1 ", "fd00::/64", ""})
	if err != nil {
		t.Fatal(err)
	}
	for address, want := range map[string]string{
		"10.1.2.3": "admitted", "::ffff:10.1.2.3": "admitted", "127.0.0.1": "admitted", "fd00::1": "admitted", "1.2.3.4": "admitted",
		"10.2.0.1": "private", "127.0.0.2": "loopback", "::1": "loopback", "0.0.0.0": "reserved", "169.254.0.1": "link-local",
	} {
		if got := judge(guard, address); got != want {
			t.Errorf("%s is %s, want %s", address, got, want)
		}
	}
	for _, text := range []string{"intranet", "10.0.0.0/33", "::ffff:10.0.0.0/104"} {
		if _, err := egress.Parse([]string{text}); err == nil {
			t.Errorf("%s was taken for a range", text)
		}
	}
}
