package openstack

import (
	"context"
	"fmt"
	"slices"

	"github.com/slipway-portal/slipway/models/infra"
)

func adoptNetwork(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	network, err := networks.getOurs(ctx, r, o.Import)
	if why := network.borrowOnly(r); err == nil && why != "" {
		err = refusal("%s; to use it as it is, give its ID as existing in place of cidr", why)
	}
	return network.seen(), err
}

// borrowOnly says why deleting the network would take more along than a spec can name.
func (n neutronObject) borrowOnly(r *Region) string {
	switch {
	case n.ProjectID != r.ProjectID:
		return "it belongs to another project"
	case n.Shared || n.External:
		return "other projects may use it"
	case len(n.Subnets) != 1:
		return fmt.Sprintf("it has %d subnets, and a spec describes one", len(n.Subnets))
	default:
		return ""
	}
}

func adoptBorrowedNetwork(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	network, err := networks.get(ctx, r, o.Import)
	if !network.Shared {
		err = r.ours("network", o.Import, network.ProjectID, err)
	}
	if wanted := paramsOf[infra.BorrowedNetwork](o).Name; err == nil && wanted != network.ID && wanted != network.Name {
		err = mismatch("name", tidy(network.Name), wanted)
	}
	seen := infra.Seen{ID: network.ID, Phase: infra.Ready, Shared: true}
	if len(network.Subnets) > 0 {
		seen.Facts.SubnetID = network.Subnets[0]
	}
	return seen, err
}

func adoptSubnet(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	p := paramsOf[infra.Subnet](o)
	found, err := subnets.where(ctx, r, "network_id", o.Peers[p.Network].ID, networkOf)
	switch {
	case err != nil:
		return infra.Seen{}, err
	case len(found) != 1:
		return infra.Seen{}, refusal("the network has %d subnets, and a spec describes one", len(found))
	case found[0].ProjectID != r.ProjectID:
		err = refusal("it belongs to another project")
	case found[0].CIDR != p.CIDR:
		err = mismatch("range", found[0].CIDR, p.CIDR)
	case !slices.Equal(found[0].DNS, p.DNS):
		err = mismatch("list of DNS servers", listOrNone(found[0].DNS), listOrNone(p.DNS))
	}
	return found[0].seen(), err
}

// interfaces keeps the ports that put a subnet on a router.
func interfaces(all []neutronObject) []neutronObject {
	return slices.DeleteFunc(all, func(port neutronObject) bool { return !slices.Contains(routerPortOwners, port.DeviceOwner) })
}

func adoptRouter(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	// It needs no other object, so nothing has yet found that the network is ours.
	if _, err := adoptNetwork(ctx, r, o); err != nil {
		return infra.Seen{}, err
	}
	links, err := ports.where(ctx, r, "network_id", o.Import, networkOf)
	switch links = interfaces(links); {
	case err != nil:
		return infra.Seen{}, err
	case len(links) == 0:
		return infra.Seen{}, refusal("the network is on no router: set routed to false")
	case len(links) > 1:
		return infra.Seen{}, refusal("the network has %d links to routers, and a spec describes one: give its ID as existing", len(links))
	}
	router, err := routers.getOurs(ctx, r, links[0].DeviceID)
	if err == nil {
		err = checkGateway(o, router)
	}
	if err != nil {
		return infra.Seen{}, err
	}
	links, err = ports.where(ctx, r, "device_id", router.ID, deviceOf)
	seen := router.seen()
	seen.Shared = len(interfaces(links)) > 1
	return seen, err
}

func checkGateway(o Object, router neutronObject) error {
	has, wanted := router.Gateway.NetworkID, paramsOf[infra.Router](o).External
	if has == "" {
		return refusal("the router %s has no gateway to the outside: set routed to false", router.ID)
	}
	if wanted == "" || wanted == has {
		return nil
	}
	external, err := lookUp(o, infra.Networking, (*infra.Inventory).ExternalNetwork, has)
	if err == nil && external.Name != wanted {
		err = mismatch("external network", external.Name, wanted)
	}
	return err
}

func adoptRouterInterface(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	found, err := findRouterInterface(ctx, r, o)
	if len(found) > 0 {
		return found[0], nil
	}
	if err == nil {
		err = refusal("the subnet is not on the router")
	}
	return infra.Seen{}, listFailed(err)
}
