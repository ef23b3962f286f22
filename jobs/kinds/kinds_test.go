package kinds_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/slipway-portal/slipway/e2e/promised"
	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/jobs/openstack"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// The loop leans on these rules, and a new kind is held to them once it has an example here.
func TestDeclarationsKeepTheLoopsRules(t *testing.T) {
	examples := map[string]spec.Spec{
		"net":    &spec.Network{CIDR: "10.0.0.0/24"},
		"shared": &spec.Network{Existing: "campus", Routed: new(true)},
		"web":    &spec.SecurityGroup{Rules: []spec.Rule{{From: "web"}, {From: "db"}, {From: "10.0.0.0/8"}}},
		"db":     &spec.SecurityGroup{Rules: []spec.Rule{{From: "web"}}},
		"data":   &spec.Volume{SizeGB: 1},
		"full":   &spec.Server{Network: "net", SecurityGroups: []string{"web"}, Volumes: []string{"data"}, PublicIP: true, SSHKey: "key", BootDiskGB: 1},
		"lab":    &spec.Identity{Roles: []string{"member", "reader", "load-balancer_member"}, Quota: spec.Amounts{"vcpus": 1, "volume_gb": 1, "public_ips": 1}},
		"files":  &spec.Bucket{},
		"sql":    &spec.Database{Network: "net"},
		"key":    &spec.Credential{For: "files"},
		"login":  &spec.Credential{For: "sql"},
		"token":  &spec.Credential{For: "lab"},
		"client": &spec.Server{Network: "net", Uses: []string{"files", "sql"}},
		"fleet":  &spec.Pool{Server: spec.Server{Network: "net"}},
		"www": &spec.Endpoint{
			Targets: []string{"full"}, Port: 80, Protocol: "http", Hosts: []string{"www.example.org"}, Catalog: &spec.Catalog{Type: "shop"},
			Public: &spec.Override{SourceRanges: []string{"192.0.2.0/24"}}, Internal: &spec.Override{},
		},
		"golden":   &spec.Image{URL: "https://images.example.org/disk.raw"},
		"of-data":  &spec.Snapshot{Source: "data"},
		"of-full":  &spec.Snapshot{Source: "full"},
		"of-plain": &spec.Snapshot{Source: "plain"},
		"restored": &spec.Volume{SizeGB: 1, Snapshot: "of-data"},
		"desk":     &spec.Environment{Blueprint: "workstation"},
		"plain":    &spec.Server{Network: "shared", PublicIP: true},
		"front":    &spec.Address{Server: "full"},
		"apart":    &spec.Spread{},
		"dual":     &spec.Network{CIDR: "10.1.0.0/24", CIDRv6: "fd00::/64"},
		"multi":    &spec.Server{Network: "dual", ExtraNetworks: []spec.Interface{{Network: "net"}, {Network: "shared"}}, Spread: "apart"},
	}
	inventory := &infra.Inventory{Services: infra.Services, Routers: true}
	cloud := &models.Cloud{RegionNames: []string{"one"}, Regions: []*models.Region{{Name: "one", Inventory: inventory}}}
	objects := map[infra.Ref]kinds.Object{}
	uncovered := spec.Kinds()
	for name, s := range examples {
		uncovered = slices.DeleteFunc(uncovered, func(kind spec.Kind) bool { return kind == s.Kind() })
		resource := kinds.Resource{Name: name, Spec: s, Linked: examples, Cloud: cloud, Region: "one", Inventory: inventory}
		if s.Kind() != spec.KindIdentity {
			resource.Identity, resource.Issuer = "lab", &kinds.Resource{Name: "lab", Spec: examples["lab"]}
		}
		if origin := spec.OriginOf(s).Name; examples[origin] != nil {
			resource.Origin = &kinds.Resource{Name: origin, Spec: examples[origin]}
		}
		for _, object := range kinds.Declare(resource) {
			if _, twice := objects[infra.NewRef(name, object.Key)]; twice {
				t.Errorf("%s declares %s twice", name, object.Key)
			}
			objects[infra.NewRef(name, object.Key)] = object
		}
		if _, ok := objects[infra.NewRef(name, string(s.Kind()))]; !ok && kinds.Of(s.Kind()).Brood == nil && kinds.Of(s.Kind()).Assess == nil {
			t.Errorf("%s has no main object", name)
		}
	}
	if len(uncovered) > 0 {
		t.Errorf("no example of %v", uncovered)
	}
	// After an upgrade, an object with another key or other params would be replaced. So examples are added, and not edited.
	var lines []string
	for ref, object := range objects {
		lines = append(lines, fmt.Sprint(ref, " ", object.Params.Type(), " ", promised.JSON(t, object.Params)))
	}
	promised.Keep(t, "objects", lines)
	for ref, object := range objects {
		if objectType := object.Params.Type(); infra.NewParams(objectType) == nil || openstack.ServiceOf(objectType) == "" {
			t.Errorf("%s is of the type %s, which cannot be stored or has no driver", ref, objectType)
		}
		if _, declared := objects[object.From]; object.From != "" && !declared {
			t.Errorf("%s is made from %s, which nothing declares", ref, object.From)
		}
		if object.Home != "" && !leadsTo(objects, ref, object.Home) {
			t.Errorf("%s does not need its project, which could then be deleted under it", ref)
		}
		for _, need := range slices.Concat(object.Needs, object.Uses, object.Beside, object.After, object.Guards) {
			needed, declared := objects[need]
			if !declared {
				t.Errorf("%s needs %s, which nothing declares", ref, need)
			}
			if needed.PartOf != "" && !slices.Contains(object.After, need) && !slices.Contains(object.Needs, needed.PartOf) {
				t.Errorf("%s needs the part %s and not its whole, which could then be deleted under it", ref, need)
			}
		}
	}
}

func leadsTo(objects map[infra.Ref]kinds.Object, from, to infra.Ref) bool {
	return from == to || from != "" && slices.ContainsFunc(append(slices.Clone(objects[from].Needs), objects[from].PartOf), func(need infra.Ref) bool {
		return leadsTo(objects, need, to)
	})
}
