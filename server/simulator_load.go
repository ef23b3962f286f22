package server

import "github.com/slipway-portal/slipway/web"

func (b *faultBoard) Balancers() (balancers []web.SimulatedBalancer) {
	for _, balancer := range b.cloud.Balancers() {
		balancers = append(balancers, web.SimulatedBalancer(balancer))
	}
	return balancers
}

func (b *faultBoard) SetConnections(id string, active int) error {
	return b.cloud.SetConnections(id, active)
}
