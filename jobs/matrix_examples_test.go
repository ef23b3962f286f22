package jobs_test

import (
	"net/http"
	"slices"
	"testing"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/openstack"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// example is a resource's life: it is made as its first form, given each of the others, and deleted.
// This is all that a new kind has to add to the matrix.
type example struct {
	// around is what it names, which is made once and with no fault.
	around []intake.Item
	forms  []intake.Item
	// spared is a service whose calls another example strikes.
	spared infra.Service
}

func matrixExamples() map[string]example {
	unrouted := func(cidr string) intake.Item { return item("net", &spec.Network{CIDR: cidr, Routed: new(false)}) }
	rules := func(rules ...spec.Rule) intake.Item { return item("web", &spec.SecurityGroup{Rules: rules}) }
	return map[string]example{
		"endpoint":              balancerExample(),
		"endpoint's names":      namesExample(),
		"network":               {forms: []intake.Item{network(), item("net", &spec.Network{CIDR: "10.42.0.0/24", DNS: []string{"192.0.2.53"}})}},
		"network renumbered":    {forms: []intake.Item{unrouted("10.1.0.0/24"), unrouted("10.2.0.0/24")}},
		"shared network":        {forms: []intake.Item{item("net", &spec.Network{Existing: "campus"})}},
		"security group":        {forms: []intake.Item{rules(spec.Rule{Ports: "22"}), rules(spec.Rule{From: "web"})}},
		"physical network":      {forms: []intake.Item{physical("net")}},
		"bucket":                {forms: []intake.Item{bucket(spec.Bucket{Public: true}), bucket(spec.Bucket{QuotaGB: 2})}},
		"database":              {around: []intake.Item{network()}, forms: []intake.Item{database(nil), database(func(s *spec.Database) { s.SizeGB = 2 })}},
		"bucket's credential":   {around: []intake.Item{bucket(spec.Bucket{})}, forms: []intake.Item{credential("app", "files")}},
		"database's credential": {around: []intake.Item{network(), database(nil)}, forms: []intake.Item{credential("app", "db")}},
		"identity's credential": {around: []intake.Item{identity(nil)}, forms: []intake.Item{credential("app", "lab")}},
		"server that uses": {
			around: []intake.Item{network(), bucket(spec.Bucket{}), database(nil)}, forms: []intake.Item{using("files"), using("db")},
		},
		"identity": {forms: []intake.Item{
			identity(func(s *spec.Identity) {
				s.Roles, s.Quota = []string{"member", "reader"}, spec.Amounts{"vcpus": 3, "servers": 2, "volume_gb": 7, "public_ips": 1}
			}),
			identity(func(s *spec.Identity) { s.Quota = spec.Amounts{"vcpus": 4, "volume_gb": 8, "public_ips": 2} }),
		}},
		"server in an identity": {around: []intake.Item{identity(nil), within(physical("net"))}, forms: []intake.Item{
			server("vm", func(s *spec.Server) { s.SSHKey, s.BootDiskGB = publicKey, 2 }),
		}},
		"pool": {around: []intake.Item{network()}, forms: []intake.Item{pool(1, nil), pool(1, onUbuntu)}},
		"environment": {forms: []intake.Item{
			item("box", &spec.Environment{Blueprint: "bucket", Overrides: spec.Values{"store.binding": "immediate"}}),
		}},
		"server resized and stopped": {around: []intake.Item{network()}, forms: []intake.Item{
			server("vm", nil), server("vm", func(s *spec.Server) { s.Flavor, s.Power = "m1.medium", spec.Stopped }),
		}},
		"image":                  {forms: []intake.Item{image("golden", nil), image("golden", func(s *spec.Image) { s.MinDiskGB = 2 })}},
		"server's snapshot":      {around: []intake.Item{network(), server("vm", nil)}, forms: []intake.Item{snapshot("before", "vm")}},
		"volume's snapshot":      {around: []intake.Item{volume("data", 1)}, forms: []intake.Item{snapshot("before", "data")}},
		"system disk's snapshot": {around: []intake.Item{network(), server("vm", onVolume)}, forms: []intake.Item{snapshot("before", "vm")}},
		"volume":                 {forms: []intake.Item{volume("data", 1), volume("data", 2)}},
		"address":                {around: []intake.Item{network(), server("blue", nil), server("green", nil)}, forms: []intake.Item{front("blue"), front("green")}},
		"spread":                 {forms: []intake.Item{apart()}},
		"server on two networks": {around: []intake.Item{network(), back()}, forms: []intake.Item{
			server("vm", nil), server("vm", alsoOn("back", "10.43.0.9")), server("vm", nil),
		}},
		"server": {around: []intake.Item{network(), group("web"), volume("data", 1)}, forms: []intake.Item{
			server("vm", func(s *spec.Server) {
				s.SecurityGroups, s.Volumes, s.PublicIP, s.SSHKey, s.BootDiskGB = []string{"web"}, []string{"data"}, true, publicKey, 2
			}),
			server("vm", func(s *spec.Server) { s.PublicIP, s.SSHKey, s.BootDiskGB, s.Zone = true, publicKey, 2, "zone-a" }),
		}},
	}
}

// orders are the steps of its life.
func (e example) orders() (orders []intake.Order) {
	for _, form := range e.forms {
		orders = append(orders, intake.Order{Items: []intake.Item{form}, AllowReplace: true})
	}
	return append(orders, intake.Order{Action: models.ActionDelete, Items: []intake.Item{{Name: e.forms[0].Name}}})
}

func TestTheMatrixLeavesNothingOut(t *testing.T) {
	t.Parallel()
	type work struct {
		of    infra.Type
		state models.ObjectState
	}
	var kinds []spec.Kind
	called, changed := map[work]bool{}, map[work]bool{}
	for _, e := range matrixExamples() {
		kinds = append(kinds, e.forms[0].Spec.Kind())
		run := newMatrixRun(t, e)
		for _, call := range slices.Concat(run.calls...) {
			called[work{call.of, call.state}] = true
			changed[work{call.of, call.state}] = changed[work{call.of, call.state}] || call.method != http.MethodGet
		}
		for _, updated := range run.updated {
			called[work{updated, models.ObjectUpdating}] = true
		}
	}
	for _, kind := range spec.Kinds() {
		if !slices.Contains(kinds, kind) {
			t.Errorf("the kind %s has no example", kind)
		}
	}
	for _, service := range append([]infra.Service{infra.Identity}, infra.Services...) {
		for _, of := range openstack.SweptBy(service) {
			// Access to a project is made with no call.
			if !called[work{of, models.ObjectCreating}] && (of != "project_access" || !called[work{of, models.ObjectDeleting}]) {
				t.Errorf("no example makes a %s", of)
			}
			if _, mutable := infra.NewParams(of).(infra.Mutable); mutable && !called[work{of, models.ObjectUpdating}] {
				t.Errorf("no example updates a %s in place", of)
			}
			// No spec drops a health monitor and keeps its pool.
			if of != "health_monitor" && changed[work{of, models.ObjectCreating}] && !changed[work{of, models.ObjectDeleting}] {
				t.Errorf("no example deletes a %s with a call of its own", of)
			}
		}
	}
}
