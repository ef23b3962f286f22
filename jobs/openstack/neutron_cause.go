package openstack

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/models/infra"
)

// Neutron says that a quota is used up or that something is in use, and not how much or by what.
// These add that to its words. If the extra read fails, the words stand as they are.

func withQuotaFigures(ctx context.Context, r *Region, refusal error) error {
	details, _ := r.quotaDetails(ctx)
	e := *Classify(refusal)
	for name, quota := range details {
		if strings.Contains(e.Message, "'"+name+"'") {
			e.Message += fmt.Sprintf(" In use: %d of %d.", quota.Used+quota.Reserved, quota.Limit)
		}
	}
	return &e
}

func withPortsInTheWay(ctx context.Context, r *Region, o Object, conflict error) error {
	var query url.Values
	var inTheWay func(neutronObject) bool
	switch params := o.Params.(type) {
	case *infra.Network:
		query, inTheWay = url.Values{"network_id": {o.ID}}, func(p neutronObject) bool { return p.NetworkID == o.ID }
	case *infra.Subnet:
		network := o.Peers[params.Network].ID
		query, inTheWay = url.Values{"network_id": {network}}, func(p neutronObject) bool { return p.NetworkID == network }
	case *infra.Router:
		query, inTheWay = url.Values{"device_id": {o.ID}}, func(p neutronObject) bool { return p.DeviceID == o.ID }
	case *infra.SecurityGroup:
		query, inTheWay = url.Values{"security_groups": {o.ID}}, func(p neutronObject) bool { return slices.Contains(p.Groups, o.ID) }
	default:
		return conflict
	}
	listed, _ := ports.list(ctx, r, query)
	// Neutron removes these itself.
	ownPorts := []string{"network:dhcp", "network:distributed", "network:router_gateway"}
	var names []string
	for _, port := range listed {
		if inTheWay(port) && !slices.Contains(ownPorts, port.DeviceOwner) {
			names = append(names, describePort(port))
		}
	}
	e := *Classify(conflict)
	const most = 5
	if len(names) > most {
		names = append(names[:most], fmt.Sprintf("and %d more", len(names)-most))
	}
	if len(names) > 0 {
		e.Message += " In the way: " + strings.Join(names, ", ") + "."
	}
	return &e
}

func describePort(port neutronObject) string {
	text := "the port " + port.ID
	if port.Name != "" {
		text += fmt.Sprintf(" (%s)", infra.Clip(tidy(port.Name)))
	}
	if port.DeviceID != "" {
		text += " of " + infra.Clip(tidy(port.DeviceOwner+" "+port.DeviceID))
	}
	return text
}
