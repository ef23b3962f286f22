package simcloud

import "net/http"

const (
	datastoreName    = "mysql"
	datastoreVersion = "8.0"
)

var (
	databaseCount = resource{Database, "instances"}
	databaseGB    = resource{Database, "volumes"}
)

func (s *state) trove() *service {
	const base, instance = "/v1.0/{project}", "/v1.0/{project}/instances/{id}"
	return &service{
		name: Database, project: "trove", kind: "database", endpoint: base, regions: []string{regionOne}, explain: troveError,
		public: []route{{"GET /", http.StatusOK, func(c *call) (any, error) {
			return object{"versions": []object{{"id": "v1.0", "status": "CURRENT", "links": []object{link("self", c.base+"/v1.0/")}}}}, nil
		}}},
		routes: mapped([]route{
			{"GET " + base + "/datastores", http.StatusOK, func(*call) (any, error) { return object{"datastores": []object{datastoreView()}}, nil }},
			{"GET " + base + "/datastores/{datastore}", http.StatusOK, func(c *call) (any, error) {
				return object{"datastore": datastoreView()}, checkDatastore(c.PathValue("datastore"))
			}},
			{"GET " + base + "/datastores/{datastore}/versions", http.StatusOK, func(c *call) (any, error) {
				return object{"versions": datastoreView()["versions"]}, checkDatastore(c.PathValue("datastore"))
			}},
			{"GET " + base + "/limits", http.StatusOK, s.showDatabaseLimits},
			{"POST " + base + "/instances", http.StatusOK, s.createDatabase},
			{"GET " + base + "/instances", http.StatusOK, s.listDatabases((*database).summary)},
			{"GET " + base + "/instances/detail", http.StatusOK, s.listDatabases((*database).view)},
			{"GET " + base + "/mgmt/instances", http.StatusOK, s.listAllDatabases},
			{"GET " + instance, http.StatusOK, s.onDatabase(func(c *call, d *database) (any, error) { return object{"instance": d.view(c)}, nil })},
			{"DELETE " + instance, http.StatusAccepted, s.onDatabase(s.deleteDatabase)},
			{"POST " + instance + "/action", http.StatusAccepted, s.whenReady(s.resizeDatabase)},
			{"GET " + instance + "/users", http.StatusOK, s.whenReady(listDatabaseUsers)},
			{"POST " + instance + "/users", http.StatusAccepted, s.whenReady(createDatabaseUsers)},
			{"PUT " + instance + "/users", http.StatusAccepted, s.whenReady(changePasswords)},
			{"GET " + instance + "/users/{name}", http.StatusOK, s.whenReady(showDatabaseUser)},
			{"DELETE " + instance + "/users/{name}", http.StatusAccepted, s.whenReady(deleteDatabaseUser)},
			{"GET " + instance + "/databases", http.StatusOK, s.whenReady(listSchemas)},
			{"POST " + instance + "/databases", http.StatusAccepted, s.whenReady(createSchemas)},
			{"DELETE " + instance + "/databases/{name}", http.StatusAccepted, s.whenReady(deleteSchema)},
		}, troveRoute),
		steps: steps{
			stepPlaceDatabase:   on(s.databases, s.placeDatabase),
			stepStartDatabase:   on(s.databases, s.startDatabase),
			stepDestroyDatabase: on(s.databases, s.destroyDatabase),
		},
	}
}

// troveRoute refuses a URL that names another project than the token does. Trove names no request.
func troveRoute(rt route) route {
	handle := rt.handle
	rt.handle = func(c *call) (any, error) {
		c.header.Del("X-Openstack-Request-Id")
		if c.PathValue("project") != c.project {
			return nil, forbidden("User with tenant id %s cannot access this resource.", c.project)
		}
		return handle(c)
	}
	return rt
}

func troveError(r *refusal) any {
	body := object{"code": r.status, "message": r.message}
	switch r.status {
	case http.StatusUnauthorized:
		return object{"unauthorized": body}
	case http.StatusForbidden:
		return webobError(r)
	case http.StatusUnprocessableEntity:
		return object{"unprocessableEntity": body}
	}
	return faultError(r)
}

func datastoreView() object {
	version := object{"id": seedID(datastoreVersion), "name": datastoreVersion, "version": datastoreVersion, "datastore": seedID(datastoreName)}
	return object{"id": seedID(datastoreName), "name": datastoreName, "versions": []object{version}, "default_version": version["id"]}
}

func checkDatastore(name string) error {
	if name != datastoreName && name != seedID(datastoreName) {
		return notFound("Datastore '%s' cannot be found.", name)
	}
	return nil
}

func (s *state) showDatabaseLimits(c *call) (any, error) {
	return object{"limits": []object{{
		"verb": "ABSOLUTE", "max_instances": s.limit(c.project, databaseCount), "max_volumes": s.limit(c.project, databaseGB),
		"max_ram": -1, "max_backups": 50,
	}}}, nil
}

// checkDatabaseQuota refuses a volume that is too large, and more instances or gigabytes than fit.
func (s *state) checkDatabaseQuota(project string, size int, more amounts) error {
	const maxSize, overLimit = 10, http.StatusRequestEntityTooLarge
	if size > maxSize {
		return refuse(overLimit, "Volume 'size' cannot exceed maximum of %d GB, %d cannot be accepted.", maxSize, size)
	}
	for _, r := range []resource{databaseCount, databaseGB} {
		if more[r] > 0 && s.exceeds(project, r, more[r]) {
			return refuse(overLimit, "Quota exceeded for resources: ['%s'].", r.name)
		}
	}
	return nil
}
