package server

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/slipway-portal/slipway/jobs/openstack"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

func validated(s Settings) (spec.Policy, error) {
	s.Listen, s.CallsPerService = ":0", 1
	err := s.Validate()
	return s.policy, err
}

func TestThePolicyIsReadFromItsFlags(t *testing.T) {
	got, err := validated(Settings{
		IdentityRoles: []string{" member", "", "member", "reader"}, IdentityQuota: []string{"vcpus = 20", "public_ips=0", ""},
		VLANRange: []string{"physnet1:100-199", "physnet1:200:209", "physnet2:100"}, DNSZones: []string{"Apps.Example.org.", "apps.example.org", ""},
	})
	want := spec.Policy{
		IdentityRoles: []string{"member", "reader"}, IdentityQuota: spec.Amounts{"vcpus": 20, "public_ips": 0},
		VLANs:    []infra.VLANRange{{Physnet: "physnet1", First: 100, Last: 199}, {Physnet: "physnet1", First: 200, Last: 209}, {Physnet: "physnet2", First: 100, Last: 100}},
		DNSZones: []string{"apps.example.org"},
	}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}

func TestABadPolicyStopsTheStart(t *testing.T) {
	for want, s := range map[string]Settings{
		"admin cannot be given": {IdentityRoles: []string{"member", "Admin"}},
		"at least one role":     {IdentityRoles: []string{" "}},
		"whole number":          {IdentityQuota: []string{"vcpus"}},
		"given twice":           {IdentityQuota: []string{"vcpus=1", "vcpus=2"}},
		"vlans is not a known":  {IdentityQuota: []string{"vlans=1"}},
		"between 0 and":         {IdentityQuota: []string{"vcpus=-1"}},
		"not a range":           {VLANRange: []string{"100-199"}},
		"outside 1-4094":        {VLANRange: []string{"physnet1:0-9"}},
		"runs backwards":        {VLANRange: []string{"physnet1:9-1"}},
		"not a DNS name":        {DNSZones: []string{"*.example.org"}},
		"overlaps":              {VLANRange: []string{"physnet1:1-9", "physnet1:9-19"}},
	} {
		if _, err := validated(s); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestTheCheckSaysWhatIdentitiesAndVLANsLack(t *testing.T) {
	ranged := spec.Policy{VLANs: []infra.VLANRange{{Physnet: "physnet1", First: 1, Last: 9}}}
	login := openstack.Login{Regions: []string{"one"}, Services: map[string][]infra.Service{"one": {infra.Networking}}}
	for want, got := range map[string]string{
		"the cloud lacks load-balancer_member": identityVerdict(ranged, []string{"member", "reader"}),
		"nothing can be made in one":           identityVerdict(ranged, []string{"reader"}),
		"no: the cloud has none":               identityVerdict(ranged, []string{"_member_"}),
		"yes, from physnet1:1-9":               vlanVerdict(ranged, login, ""),
		"no: no admin, and no --vlan-range":    vlanVerdict(spec.Policy{}, login, "no: no admin"),
		"there is no Neutron":                  vlanVerdict(ranged, openstack.Login{}, ""),
	} {
		if !strings.Contains(got, want) {
			t.Errorf("want %q, got %q", want, got)
		}
	}
}
