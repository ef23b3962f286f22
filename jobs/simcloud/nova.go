package simcloud

import "net/http"

var novaVersions = &microversions{service: "compute", legacyHeader: "X-OpenStack-Nova-API-Version", major: 2, min: 1, max: 60}

func (s *state) nova() *service {
	const attachments = "/v2.1/servers/{id}/os-volume_attachments"
	version := func(c *call) object { return novaVersions.describe(c.base + "/v2.1/") }
	return &service{
		name: Compute, project: "nova", kind: "compute", endpoint: "/v2.1", regions: []string{regionOne},
		versions: novaVersions, explain: faultError,
		public: []route{
			{"GET /", http.StatusOK, func(c *call) (any, error) { return object{"versions": []object{version(c)}}, nil }},
			{"GET /console", http.StatusOK, showConsole},
			{"GET /v2.1", http.StatusOK, func(c *call) (any, error) { return object{"version": version(c)}, nil }},
		},
		routes: []route{
			{"GET /v2.1/flavors", http.StatusOK, listFlavors(flavorSummary)},
			{"GET /v2.1/flavors/detail", http.StatusOK, listFlavors(flavorView)},
			{"GET /v2.1/flavors/{id}", http.StatusOK, showFlavor},
			{"GET /v2.1/os-availability-zone", http.StatusOK, listComputeZones},
			{"GET /v2.1/limits", http.StatusOK, s.showComputeLimits},
			{"GET /v2.1/os-quota-sets/{target}", http.StatusOK, s.showComputeQuotas(s.limitView)},
			{"GET /v2.1/os-quota-sets/{target}/detail", http.StatusOK, s.showComputeQuotas(s.usageView)},
			{"GET /v2.1/os-quota-sets/{target}/defaults", http.StatusOK, s.showComputeDefaults},
			{"PUT /v2.1/os-quota-sets/{target}", http.StatusOK, s.updateComputeQuotas},
			{"DELETE /v2.1/os-quota-sets/{target}", http.StatusAccepted, s.resetComputeQuotas},
			{"POST /v2.1/os-server-groups", http.StatusOK, s.createServerGroup},
			{"GET /v2.1/os-server-groups", http.StatusOK, s.listServerGroups},
			{"GET /v2.1/os-server-groups/{id}", http.StatusOK, s.showServerGroup},
			{"DELETE /v2.1/os-server-groups/{id}", http.StatusNoContent, s.deleteServerGroup},
			{"POST /v2.1/os-keypairs", http.StatusCreated, s.createKeypair},
			{"GET /v2.1/os-keypairs", http.StatusOK, s.listKeypairs},
			{"GET /v2.1/os-keypairs/{name}", http.StatusOK, s.showKeypair},
			{"DELETE /v2.1/os-keypairs/{name}", http.StatusNoContent, s.deleteKeypair},
			{"POST /v2.1/servers", http.StatusAccepted, s.createServer},
			{"GET /v2.1/servers", http.StatusOK, s.listServers(serverSummary)},
			{"GET /v2.1/servers/detail", http.StatusOK, s.listServers(s.listedServerView)},
			{"GET /v2.1/servers/{id}", http.StatusOK, s.showServer},
			{"DELETE /v2.1/servers/{id}", http.StatusNoContent, s.deleteServer},
			{"POST /v2.1/servers/{id}/action", http.StatusAccepted, s.actOnServer},
			{"GET /v2.1/servers/{id}/os-instance-actions", http.StatusOK, s.listActions},
			{"POST /v2.1/servers/{id}/remote-consoles", http.StatusOK, s.openConsole},
			{"GET /v2.1/servers/{id}/metadata", http.StatusOK, s.onMetadata(false, listMetadata)},
			{"POST /v2.1/servers/{id}/metadata", http.StatusOK, s.onMetadata(true, s.mergeMetadata)},
			{"GET /v2.1/servers/{id}/metadata/{key}", http.StatusOK, s.onMetadata(false, showMetadatum)},
			{"DELETE /v2.1/servers/{id}/metadata/{key}", http.StatusNoContent, s.onMetadata(true, deleteMetadatum)},
			{"POST /v2.1/servers/{id}/os-interface", http.StatusOK, s.attachInterface},
			{"DELETE /v2.1/servers/{id}/os-interface/{port}", http.StatusAccepted, s.detachInterface},
			{"POST " + attachments, http.StatusOK, s.attachVolume},
			{"GET " + attachments, http.StatusOK, s.listAttachments},
			{"GET " + attachments + "/{volume}", http.StatusOK, s.showAttachment},
			{"DELETE " + attachments + "/{volume}", http.StatusAccepted, s.detachVolume},
		},
		steps: steps{
			stepPlaceServer:   on(s.servers, s.placeServer),
			stepBootServer:    on(s.servers, s.bootServer),
			stepDestroyServer: on(s.servers, s.destroyServer),
			stepFinishAction:  on(s.servers, s.finishAction),
			stepConfirm:       on(s.servers, s.finishConfirm),
			stepArchiveServer: s.servers.delete,
			stepAttachVolume:  on(s.volumes, s.finishAttach),
			stepUnplugPort:    on(s.ports, s.finishUnplug),
			stepDetachVolume:  on(s.volumes, s.finishDetach),
		},
	}
}

func listComputeZones(*call) (any, error) {
	return object{"availabilityZoneInfo": mapped(zones, func(zone string) object {
		return object{"zoneName": zone, "zoneState": object{"available": true}, "hosts": nil}
	})}, nil
}

func (s *state) showComputeLimits(c *call) (any, error) {
	p := c.project
	return object{"limits": object{"rate": []object{}, "absolute": object{
		"maxTotalInstances": s.limit(p, instances), "totalInstancesUsed": s.usage(p, instances),
		"maxTotalCores": s.limit(p, cores), "totalCoresUsed": s.usage(p, cores),
		"maxTotalRAMSize": s.limit(p, ram), "totalRAMUsed": s.usage(p, ram),
		"maxTotalKeypairs": s.limit(p, keyPairs), "maxServerMeta": s.limit(p, resource{Compute, "metadata_items"}),
		"maxServerGroups": s.limit(p, serverGroups), "totalServerGroupsUsed": s.usage(p, serverGroups),
		"maxServerGroupMembers": s.limit(p, groupMembers),
	}}}, nil
}

func novaLinks(c *call, path string) []object {
	return []object{link("self", c.base+"/v2.1"+path), link("bookmark", c.base+path)}
}

// novaMarker makes a pager's marker function of a lookup.
func novaMarker[T row](get func(id string) (T, bool)) func(string) (T, error) {
	return func(id string) (T, error) {
		r, ok := get(id)
		if !ok {
			return r, badRequest("marker [%s] not found", id)
		}
		return r, nil
	}
}
