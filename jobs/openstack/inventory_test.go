package openstack

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/slipway-portal/slipway/models/infra"
)

func stocked(t *testing.T) *scripted {
	t.Helper()
	s := newScripted(t)
	for path, body := range map[string]string{
		"/compute/v2.1/flavors/detail": `{"flavors": [{"id": "2", "name": "big", "vcpus": 8, "ram": 64, "disk": 9},
			{"id": "1", "name": "small", "vcpus": 1}, {"id": "3", "OS-FLV-DISABLED:disabled": true}]}`,
		"/compute/v2.1/os-availability-zone": `{"availabilityZoneInfo": [{"zoneName": "up", "zoneState": {"available": true}}, {"zoneName": "down"}]}`,
		"/compute/v2.1/limits":               `{"limits": {"absolute": {"maxTotalCores": -1, "totalCoresUsed": 3}}}`,
		"/image/v2/images": `{"images": [{"id": "1", "name": "Ubuntu", "status": "active", "size": 9, "virtual_size": 2147483649, "min_disk": 1},
			{"id": "2", "name": "debian", "status": "active", "size": null, "min_disk": 5, "os_distro": "debian"},
			{"id": "3", "status": "queued"}, {"id": "4", "status": "active", "disk_format": "aki"}]}`,
		"/network/v2.0/extensions": `{"extensions": [{"alias": "router"}, {"alias": "quota_details"}]}`,
		"/network/v2.0/ports":      `{"ports": [{"network_id": "1", "device_owner": "network:router_interface"}, {"network_id": "2"}]}`,
		"/network/v2.0/networks": `{"networks": [{"id": "1", "name": "mine", "tenant_id": "p1"}, {"id": "2", "name": "campus", "shared": true},
			{"id": "3", "name": "public", "router:external": true, "is_default": true}, {"id": "4", "project_id": "p2"},
			{"id": "5", "project_id": "p1", "description": "` + infra.Marker("a", "b") + `"}]}`,
		"/network/v2.0/quotas/p1/details": `{"quota": {"floatingip": {"limit": 5, "used": 1, "reserved": 1}}}`,
	} {
		s.on(path, answering(200, body))
	}
	for _, path := range []string{"types", "os-availability-zone", "limits"} {
		s.on("/volume/v3/p1/"+path, answering(403, `{"forbidden": {"code": 403, "message": "Policy."}}`))
	}
	return s
}

func TestInventoryOfEachService(t *testing.T) {
	r := stocked(t).region(t)
	got := infra.Inventory{VolumeTypes: []string{"stale"}, Quotas: []infra.Quota{{Service: infra.Storage, Name: "stale"}}}
	for _, service := range []infra.Service{infra.Compute, infra.Networking, infra.Storage, infra.Images} {
		if err := r.Inventory(t.Context(), service, &got); err != nil {
			t.Fatal(err)
		}
	}
	want := infra.Inventory{
		Flavors: []infra.Flavor{{ID: "1", Name: "small", VCPUs: 1}, {ID: "2", Name: "big", VCPUs: 8, RAMMB: 64, DiskGB: 9}},
		Images:  []infra.Image{{ID: "2", Name: "debian", MinDiskGB: 5, Distro: "debian"}, {ID: "1", Name: "Ubuntu", MinDiskGB: 3}},
		Zones:   []string{"up"}, VolumeZones: []string{}, VolumeTypes: []string{}, Routers: true,
		Networks: []infra.ExistingNetwork{
			{ID: "2", Name: "campus", Shared: true},
			{ID: "1", Name: "mine", Own: true, Routed: true},
			{ID: "3", Name: "public", External: true, Default: true},
		},
		Quotas: []infra.Quota{
			{Service: infra.Compute, Name: "vcpus", Used: 3, Limit: -1},
			{Service: infra.Networking, Name: "public_ips", Used: 2, Limit: 5},
		},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("inventory (-want +got):\n%s", diff)
	}
}

func TestInventoryWithoutExtensions(t *testing.T) {
	s := stocked(t)
	s.on("/network/v2.0/extensions", answering(200, `{"extensions": []}`))
	var got infra.Inventory
	err := s.region(t).Inventory(t.Context(), infra.Networking, &got)
	if err != nil || got.Routers || len(got.Networks) != 3 || len(got.Quotas) != 0 {
		t.Errorf("inventory = %+v, %v", got, err)
	}
}

func TestFailedInventoryChangesNothing(t *testing.T) {
	s := stocked(t)
	s.on("/compute/v2.1/limits", answering(503, ""))
	got := infra.Inventory{Zones: []string{"old"}}
	wantClass(t, s.region(t).Inventory(t.Context(), infra.Compute, &got), Unknown)
	if diff := cmp.Diff(infra.Inventory{Zones: []string{"old"}}, got); diff != "" {
		t.Errorf("inventory (-want +got):\n%s", diff)
	}
}
