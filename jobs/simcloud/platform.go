package simcloud

// The services that a cloud has beside its core, named like those.
const (
	ObjectStore  = "object-store"
	LoadBalancer = "load-balancer"
)

// platform holds the tables of those services.
type platform struct {
	containers *table[*container]
	blobs      *table[*blob]
	balancers  *table[*balancer]
	listeners  *table[*listener]
	lbPools    *table[*lbPool]
	members    *table[*member]
	monitors   *table[*monitor]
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
	}
}

func (p *platform) platformCensus() map[string]int {
	return map[string]int{
		"container":     tally(p.containers, nil),
		"loadbalancer":  tally(p.balancers, nil),
		"listener":      tally(p.listeners, nil),
		"lb_pool":       tally(p.lbPools, nil),
		"member":        tally(p.members, nil),
		"healthmonitor": tally(p.monitors, nil),
	}
}
