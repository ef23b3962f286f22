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
			{"GET /v3/{project}/os-quota-sets/{target}/defaults", http.StatusOK, showVolumeDefaults},
			{"PUT /v3/{project}/os-quota-sets/{target}", http.StatusOK, s.updateVolumeQuotas},
			{"DELETE /v3/{project}/os-quota-sets/{target}", http.StatusOK, s.resetVolumeQuotas},
			{"GET /v3/{project}/snapshots", http.StatusOK, s.listSnapshots},
			{"GET /v3/{project}/snapshots/detail", http.StatusOK, s.listSnapshots},
			{"POST /v3/{project}/snapshots", http.StatusAccepted, s.createSnapshot},
			{"GET /v3/{project}/snapshots/{id}", http.StatusOK, s.showSnapshot},
			{"DELETE /v3/{project}/snapshots/{id}", http.StatusAccepted, s.deleteSnapshot},
			{"GET /v3/{project}/backups", http.StatusOK, listNone("backups")},
			{"GET /v3/{project}/backups/detail", http.StatusOK, listNone("backups")},
			{"POST /v3/{project}/volumes", http.StatusAccepted, s.createVolume},
			{"GET /v3/{project}/volumes", http.StatusOK, s.listVolumes(volumeSummary)},
			{"GET /v3/{project}/volumes/detail", http.StatusOK, s.listVolumes(volumeView)},
			{"GET /v3/{project}/volumes/{id}", http.StatusOK, s.showVolume},
			{"DELETE /v3/{project}/volumes/{id}", http.StatusAccepted, s.deleteVolume},
			{"POST /v3/{project}/volumes/{id}/action", http.StatusAccepted, s.actOnVolume},
		}, inOwnProject), route{"GET /v3", http.StatusOK, versions}),
		steps: steps{
			stepCreateVolume: on(s.volumes, s.finishFilling),
			stepExtendVolume: on(s.volumes, s.finishExtend),
			stepDeleteVolume: s.volumes.delete,
			stepUploadVolume: on(s.volumes, s.finishUpload),

			stepCreateSnapshot: on(s.snapshots, func(n *snapshot) { s.setSnapshotStatus(n, volumeAvailable) }),
			stepDeleteSnapshot: s.snapshots.delete,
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

// listNone lists a type of which the simulated cloud can't make any.
func listNone(plural string) handler {
	return func(*call) (any, error) { return object{plural: []object{}}, nil }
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
		"maxTotalSnapshots": s.limit(p, snapshots), "totalSnapshotsUsed": s.usage(p, snapshots),
		"maxTotalBackups": s.limit(p, resource{Volume, "backups"}), "totalBackupsUsed": 0,
		"maxTotalBackupGigabytes": s.limit(p, resource{Volume, "backup_gigabytes"}), "totalBackupGigabytesUsed": 0,
	}}}, nil
}
