package simcloud

// The services that a cloud has beside its core, named like those.
const (
	ObjectStore  = "object-store"
	LoadBalancer = "load-balancer"
	DNS          = "dns"
	Database     = "database"
)

// platform holds the tables of those services, and what admins add to the catalog.
type platform struct {
	containers *table[*container]
	blobs      *table[*blob]
	balancers  *table[*balancer]
	listeners  *table[*listener]
	lbPools    *table[*lbPool]
	members    *table[*member]
	monitors   *table[*monitor]
	recordsets *table[*recordset]
	databases  *table[*database]

	catalogServices *table[*catalogService]
	endpoints       *table[*endpoint]
}

func newPlatform(s *store) platform {
	return platform{
		containers: newTable[*container](s, "container"),
		blobs:      newTable[*blob](s, "object"),
		balancers:  newTable[*balancer](s, "loadbalancer"),
		listeners:  newTable[*listener](s, "listener"),
		lbPools:    newTable[*lbPool](s, "lb_pool"),
		members:    newTable[*member](s, "member"),
		monitors:   newTable[*monitor](s, "healthmonitor"),
		recordsets: newTable[*recordset](s, "recordset"),
		databases:  newTable[*database](s, "database_instance"),

		catalogServices: newTable[*catalogService](s, "catalog_service"),
		endpoints:       newTable[*endpoint](s, "catalog_endpoint"),
	}
}

func (p *platform) platformCensus() map[string]int {
	users := 0
	tally(p.databases, func(d *database) bool {
		users += max(0, len(d.Users)-1)
		return true
	})
	return map[string]int{
		"container":         tally(p.containers, nil),
		"container_key":     tally(p.containers, func(k *container) bool { return k.Headers[tempURLKeys[1]] != "" }),
		"database_user":     users,
		"loadbalancer":      tally(p.balancers, nil),
		"listener":          tally(p.listeners, nil),
		"lb_pool":           tally(p.lbPools, nil),
		"member":            tally(p.members, nil),
		"healthmonitor":     tally(p.monitors, nil),
		"recordset":         tally(p.recordsets, func(r *recordset) bool { return !r.Managed }),
		"database_instance": tally(p.databases, nil),
		"catalog_service":   len(p.catalogServices.entries),
		"catalog_endpoint":  len(p.endpoints.entries),
	}
}
