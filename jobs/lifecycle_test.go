package jobs_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models/spec"
	"github.com/slipway-portal/slipway/models/storetest"
)

const publicKey = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAABAgMEBQYHCAkKCwwNDg8QERITFBUWFxgZGhscHR4f test"

type census = map[string]int

func item(name string, s spec.Spec) intake.Item { return intake.Item{Name: name, Spec: s} }

func network() intake.Item { return item("net", &spec.Network{CIDR: "10.42.0.0/24"}) }

func volume(name string, gb int) intake.Item { return item(name, &spec.Volume{SizeGB: gb}) }

func group(name string, ports ...string) intake.Item {
	s := new(spec.SecurityGroup)
	for _, port := range ports {
		s.Rules = append(s.Rules, spec.Rule{Ports: port})
	}
	return item(name, s)
}

func server(name string, edit func(*spec.Server)) intake.Item {
	s := &spec.Server{Flavor: "m1.small", Image: "debian-12", Network: "net"}
	if edit != nil {
		edit(s)
	}
	return item(name, s)
}

// environment is three servers with a volume and a public address each.
func environment() (items []intake.Item, names []string) {
	items = []intake.Item{network(), group("web", "22", "443")}
	for i := range 3 {
		data := fmt.Sprint("data-", i)
		items = append(items, volume(data, 1), server(fmt.Sprint("node-", i), func(s *spec.Server) {
			s.Zone, s.SecurityGroups, s.PublicIP, s.Volumes = "zone-b", []string{"web"}, true, []string{data}
		}))
	}
	for _, item := range items {
		names = append(names, item.Name)
	}
	return items, names
}

var wholeEnvironment = census{
	"network": 1, "subnet": 1, "router": 1, "router_interface": 1, "security_group": 1, "security_group_rule": 2,
	"port": 3, "floatingip": 3, "server": 3, "volume": 3, "attachment": 3,
}

func wantCloud(t *testing.T, p *jobstest.Portal, want census) {
	t.Helper()
	if diff := cmp.Diff(want, p.Cloud.Census(), cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("the cloud (-want +got):\n%s", diff)
	}
}

func TestAnEnvironmentComesAndGoes(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		p := jobstest.On(t, store)
		p.Drain()
		items, names := environment()
		request := p.Succeed(p.Apply(items...))
		if request.Progress.Done != 22 || request.Progress.Total != 22 {
			t.Errorf("progress = %+v, want 22 of 22", request.Progress)
		}
		wantCloud(t, p, wholeEnvironment)
		outputs := p.Resource("node-1").Outputs
		if outputs["zone"] != "zone-b" || outputs["server_id"] == "" || outputs["private_ip"] == "" || outputs["public_ip"] == "" {
			t.Errorf("outputs = %v", outputs)
		}
		p.Succeed(p.Delete(names...))
		wantCloud(t, p, nil)
	})
}
