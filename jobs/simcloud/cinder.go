package simcloud

import "net/http"

var cinderVersions = &microversions{service: "volume", major: 3, min: 0, max: 42}

func (s *state) cinder() *service {
	versions := func(c *call) (any, error) {
		return object{"versions": []object{cinderVersions.describe(c.base + "/v3/")}}, nil
	}
	return &service{
		name: Volume, project: "cinder", kind: "volumev3", endpoint: "/v3/{project}", regions: []string{regionOne},
		versions: cinderVersions, explain: faultError,
		public: []route{{"GET /", http.StatusMultipleChoices, versions}},
		routes: append(mapped([]route{
			{"GET /v3/{project}/os-availability-zone", http.StatusOK, listVolumeZones},
			{"GET /v3/{project}/types", http.StatusOK, listVolumeTypes},
			{"GET /v3/{project}/limits", http.StatusOK, s.showVolumeLimits},
			{"GET /v3/{project}/os-quota-sets/{target}", http.StatusOK, s.showVolumeQuotas},
			{"POST /v3/{project}/volumes", http.StatusAccepted, s.createVolume},
			{"GET /v3/{project}/volumes", http.StatusOK, s.listVolumes(volumeSummary)},
			{"GET /v3/{project}/volumes/detail", http.StatusOK, s.listVolumes(volumeView)},
			{"GET /v3/{project}/volumes/{id}", http.StatusOK, s.showVolume},
			{"DELETE /v3/{project}/volumes/{id}", http.StatusAccepted, s.deleteVolume},
			{"POST /v3/{project}/volumes/{id}/action", http.StatusAccepted, s.extendVolume},
		}, inOwnProject), route{"GET /v3", http.StatusOK, versions}),
		steps: steps{
			stepCreateVolume: on(s.volumes, func(vol *volume) { s.setVolumeStatus(vol, volumeAvailable) }),
			stepExtendVolume: on(s.volumes, s.finishExtend),
			stepDeleteVolume: s.volumes.delete,
		},
	}
}

// inOwnProject refuses a URL that names another project than the token does.
func inOwnProject(rt route) route {
	handle := rt.handle
	rt.handle = func(c *call) (any, error) {
		if c.PathValue("project") != c.project {
			return nil, badRequest("Malformed request url")
		}
		return handle(c)
	}
	return rt
}

func listVolumeZones(*call) (any, error) {
	return object{"availabilityZoneInfo": mapped(zones, func(zone string) object {
		return object{"zoneName": zone, "zoneState": object{"available": true}}
	})}, nil
}

func listVolumeTypes(*call) (any, error) {
	return object{"volume_types": []object{{
		"id": defaultVolumeType.ID, "name": defaultVolumeType.Name, "description": "Default Volume Type",
		"is_public": true, "os-volume-type-access:is_public": true, "extra_specs": object{},
	}}}, nil
}

func (s *state) showVolumeLimits(c *call) (any, error) {
	p := c.project
	return object{"limits": object{"rate": []object{}, "absolute": object{
		"maxTotalVolumes": s.limit(p, volumes), "totalVolumesUsed": s.usage(p, volumes),
		"maxTotalVolumeGigabytes": s.limit(p, gigabytes), "totalGigabytesUsed": s.usage(p, gigabytes),
		"maxTotalSnapshots": 10, "totalSnapshotsUsed": 0, "maxTotalBackups": 10, "totalBackupsUsed": 0,
		"maxTotalBackupGigabytes": 1000, "totalBackupGigabytesUsed": 0,
	}}}, nil
}

func (s *state) showVolumeQuotas(c *call) (any, error) {
	if c.PathValue("target") != c.project {
		return nil, forbidden("Policy doesn't allow volume_extension:quotas:show to be performed.")
	}
	set := object{"id": c.project}
	for _, r := range []resource{volumes, gigabytes} {
		set[r.name] = s.limit(c.project, r)
		if holds(true, c.query.Get("usage")) {
			set[r.name] = object{"limit": s.limit(c.project, r), "in_use": s.usage(c.project, r), "reserved": 0}
		}
	}
	return object{"quota_set": set}, nil
}

// checkVolumeQuota refuses more volumes or gigabytes than fit.
func (s *state) checkVolumeQuota(project string, count, size int) error {
	const overLimit = http.StatusRequestEntityTooLarge
	if s.exceeds(project, gigabytes, size) {
		return refuse(overLimit, "VolumeSizeExceedsAvailableQuota: Requested volume or snapshot exceeds allowed gigabytes quota. "+
			"Requested %dG, quota is %dG and %dG has been consumed.", size, s.limit(project, gigabytes), s.usage(project, gigabytes))
	}
	if count > 0 && s.exceeds(project, volumes, count) {
		return refuse(overLimit, "VolumeLimitExceeded: Maximum number of volumes allowed (%d) exceeded for quota 'volumes'.",
			s.limit(project, volumes))
	}
	return nil
}
