package spec_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/slipway-portal/slipway/models/spec"
)

const key = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAABAgMEBQYHCAkKCwwNDg8QERITFBUWFxgZGhscHR4f"

func faultsOf(s spec.Spec) (faults []string) {
	s.Validate(func(field, format string, args ...any) {
		faults = append(faults, field+": "+fmt.Sprintf(format, args...))
	})
	return faults
}

func rule(r spec.Rule) *spec.SecurityGroup { return &spec.SecurityGroup{Rules: []spec.Rule{r}} }

func server(edit func(*spec.Server)) *spec.Server {
	s := &spec.Server{Flavor: "m1.small", Image: "debian-12", Network: "net"}
	edit(s)
	return s
}

func TestEachFaultNamesItsFieldAndCause(t *testing.T) {
	for want, s := range map[string]spec.Spec{
		"cidr: is required":                      &spec.Network{},
		"cidr: 10.0.0.5/24 is an address inside": &spec.Network{CIDR: "10.0.0.5/24"},
		`cidr: "10.0.0.0" is not an IPv4 range`:  &spec.Network{CIDR: "10.0.0.0"},
		`cidr: "fd00::/64" is not an IPv4 range`: &spec.Network{CIDR: "fd00::/64"},
		"cidr: 10.0.0.0/30 is too small":         &spec.Network{CIDR: "10.0.0.0/30"},
		"cidr: 127.0.0.0/24 is reserved":         &spec.Network{CIDR: "127.0.0.0/24"},
		"existing: cannot be given with cidr":    &spec.Network{CIDR: "10.0.0.0/24", Existing: "campus"},
		"dns: cannot be set":                     &spec.Network{Existing: "campus", DNS: []string{"192.0.2.1"}},
		`dns[1]: "resolver" is not an IP`:        &spec.Network{CIDR: "10.0.0.0/24", DNS: []string{"192.0.2.1", "resolver"}},
		"dns[1]: 192.0.2.1 is listed twice":      &spec.Network{CIDR: "10.0.0.0/24", DNS: []string{"192.0.2.1", " 192.0.2.1"}},
		"external_network: has no use":           &spec.Network{CIDR: "10.0.0.0/24", Routed: new(false), ExternalNetwork: "public"},
		`rules[0].ports: "80,443" is not a port`: rule(spec.Rule{Ports: "80,443"}),
		`rules[0].ports: "0" is outside`:         rule(spec.Rule{Ports: "0"}),
		`rules[0].ports: "9-8" runs backwards`:   rule(spec.Rule{Ports: "9-8"}),
		"rules[0].ports: only tcp and udp":       rule(spec.Rule{Protocol: "icmp", Ports: "8"}),
		`rules[0].protocol: "http" is not`:       rule(spec.Rule{Protocol: "http"}),
		`rules[0].from: "10.0.0/8" is neither`:   rule(spec.Rule{From: "10.0.0/8"}),
		`rules[0].direction: "in" is neither`:    rule(spec.Rule{Direction: "in"}),
		"size_gb: is required":                   &spec.Volume{},
		"size_gb: must be between":               &spec.Volume{SizeGB: -1},
		"zone: must be one line":                 &spec.Volume{SizeGB: 1, Zone: "a\x00b"},
		"flavor: is required":                    server(func(s *spec.Server) { s.Flavor = " " }),
		`network: "My Net" is not a valid name`:  server(func(s *spec.Server) { s.Network = "My Net" }),
		`volumes[1]: "a" is listed twice`:        server(func(s *spec.Server) { s.Volumes = []string{"a", "a"} }),
		"user_data: is 50000 bytes long":         server(func(s *spec.Server) { s.UserData = strings.Repeat("x", 50000) }),
		"ssh_key: is not an SSH public key":      server(func(s *spec.Server) { s.SSHKey = key[:40] }),
		"ssh_key: holds more than one key":       server(func(s *spec.Server) { s.SSHKey = key + "\n" + key }),
	} {
		if got := faultsOf(s); len(got) != 1 || !strings.HasPrefix(got[0], want) {
			t.Errorf("faults = %q, want one that starts with %q", got, want)
		}
	}
}

func TestTwoSpellingsOfOneWishAreOneSpec(t *testing.T) {
	for _, pair := range [][2]spec.Spec{
		{&spec.Network{CIDR: " 10.0.0.0/24\n"}, &spec.Network{CIDR: "10.0.0.0/24", Routed: new(true)}},
		{rule(spec.Rule{Ports: "22-22"}), rule(spec.Rule{Protocol: "tcp", Ports: "22", From: "0.0.0.0/0", Direction: "ingress"})},
		{rule(spec.Rule{Protocol: "UDP", Ports: "8000 – 8100", From: "192.0.2.7"}), rule(spec.Rule{Protocol: "udp", Ports: "8000-8100", From: "192.0.2.7/32", Direction: "ingress"})},
		{server(func(s *spec.Server) { s.SSHKey = "\ufeff" + key[:50] + "\r\n" + key[50:] + " me@laptop\r\n" }), server(func(s *spec.Server) { s.SSHKey = key + " me@laptop" })},
		{server(func(s *spec.Server) { s.UserData = "#!/bin/sh\r\ntrue\r\n" }), server(func(s *spec.Server) { s.UserData = "#!/bin/sh\ntrue\n" })},
	} {
		if faults := faultsOf(pair[0]); faults != nil {
			t.Errorf("%+v: %q", pair[1], faults)
		}
		if spec.Hash(pair[0]) != spec.Hash(pair[1]) {
			t.Errorf("not canonical (-want +got):\n%s", cmp.Diff(pair[1], pair[0]))
		}
	}
}

func TestAPrivateKeyIsRefusedWithoutBeingQuoted(t *testing.T) {
	_, err := spec.ParseSSHKey("-----BEGIN OPENSSH PRIVATE KEY-----\nb3BlbnNzaC1rZXk\n-----END OPENSSH PRIVATE KEY-----\n")
	if !errors.Is(err, spec.ErrPrivateKey) {
		t.Errorf("err = %v", err)
	}
}

func TestRedactedDropsUserDataFromACopy(t *testing.T) {
	s := server(func(s *spec.Server) { s.UserData = "secret" })
	if diff := cmp.Diff(spec.Spec(server(func(*spec.Server) {})), spec.Redacted(s)); diff != "" || s.UserData != "secret" {
		t.Errorf("the original holds %q, and the copy differs:\n%s", s.UserData, diff)
	}
}

func TestParseDuration(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"90s": 90 * time.Second, "1h30m": 90 * time.Minute, "7d": 7 * 24 * time.Hour, "": 0, "15": 0, "-1s": 0, "0d": 0, "d": 0, "99999999d": 0,
	} {
		if got, err := spec.ParseDuration(text); got != want || (err != nil) != (want == 0) {
			t.Errorf("ParseDuration(%q) = %v, %v; want %v", text, got, err, want)
		}
	}
}
