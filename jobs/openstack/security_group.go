package openstack

import (
	"context"
	"net/url"

	"github.com/slipway-portal/slipway/models/infra"
)

const securityGroups collection = "security_group"

var securityGroupDriver = driver{
	service: infra.Networking,
	find:    securityGroups.find,
	create: func(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
		return securityGroups.create(ctx, r, o, fields{"name": o.Name})
	},
	delete: securityGroups.delete,
	read:   securityGroups.reader(nil),
	marked: securityGroups.marked,
	adopt:  adoptSecurityGroup,
}

// defaultGroup returns the ID of the group that Neutron gives a port which names none.
func defaultGroup(ctx context.Context, r *Region) ([]string, error) {
	listed, err := securityGroups.list(ctx, r, url.Values{"name": {"default"}, "project_id": {r.ProjectID}})
	for _, group := range listed {
		if group.Name == "default" && group.ProjectID == r.ProjectID {
			return []string{group.ID}, nil
		}
	}
	return []string{}, unsent(listFailed(err))
}
