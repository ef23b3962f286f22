package openstack

import (
	"context"
	"slices"

	"github.com/slipway-portal/slipway/models/infra"
)

// adoptPort takes the first of the server's ports that is as the params say, and leaves any others alone.
func adoptPort(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	if _, err := importedServer(ctx, r, o); err != nil {
		return infra.Seen{}, err
	}
	all, err := ports.where(ctx, r, "device_id", o.Import, deviceOf)
	if err != nil {
		return infra.Seen{}, err
	}
	network := paramsOf[infra.Port](o).Network
	candidates := matching(matching(all, projectOf, r.ProjectID), networkOf, o.Peers[network].ID)
	if len(candidates) == 0 {
		var ids []string
		for _, port := range all {
			ids = append(ids, port.NetworkID)
		}
		return infra.Seen{}, refusal("the server is not on %s; the IDs of its networks are: %s", network.Resource(), listOrNone(ids))
	}
	has := candidates[0].seen().Facts.Address
	if candidates = slices.DeleteFunc(candidates, func(port neutronObject) bool { return atOtherAddress(port, o) }); len(candidates) == 0 {
		return infra.Seen{}, mismatch("address", has, paramsOf[infra.Port](o).Address)
	}
	wanted := slices.Sorted(slices.Values(groupsOf(o)))
	unnamed := len(wanted) == 0
	if unnamed {
		if wanted, err = defaultGroup(ctx, r); err != nil {
			return infra.Seen{}, err
		}
	}
	for _, port := range candidates {
		if slices.Equal(wanted, slices.Sorted(slices.Values(port.Groups))) || unnamed && len(port.Groups) == 0 {
			return port.seen(), nil
		}
	}
	return infra.Seen{}, refusal("in the cloud its security groups are: %s. The spec must name just those", groupNames(ctx, r, candidates[0].Groups))
}

// groupNames falls back on the ID of a group that cannot be read.
func groupNames(ctx context.Context, r *Region, ids []string) string {
	names := slices.Clone(ids)
	for i, id := range ids {
		if group, err := securityGroups.get(ctx, r, id); err == nil {
			names[i] = infra.Clip(tidy(group.Name)) + " (" + id + ")"
		}
	}
	return listOrNone(names)
}

func adoptFloatingIP(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	if paramsOf[infra.FloatingIP](o).Port == "" {
		return adoptHeldAddress(ctx, r, o)
	}
	found, err := floatingIPs.where(ctx, r, "port_id", o.Peers[paramsOf[infra.FloatingIP](o).Port].ID, portOf)
	if found = matching(found, projectOf, r.ProjectID); len(found) > 0 {
		return found[0].seen(), nil
	}
	if err == nil {
		err = refusal("the server has none: import it without public_ip, and turn that on afterwards")
	}
	return infra.Seen{}, err
}

func adoptHeldAddress(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	n, err := floatingIPs.getOurs(ctx, r, o.Import)
	if err != nil {
		return infra.Seen{}, err
	}
	external, err := lookUp(o, infra.Networking, (*infra.Inventory).ExternalNetwork, paramsOf[infra.FloatingIP](o).External)
	if err == nil && external.ID != n.Source {
		err = mismatch("external network", n.Source, external.Name)
	}
	return n.seen(), err
}
