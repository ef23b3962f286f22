package openstack

import (
	"context"
	"net/http"
	"net/url"

	"github.com/slipway-portal/slipway/models/infra"
)

var projectDriver = driver{
	service: infra.Identity,
	unique:  true,
	find:    projects.find,
	create: func(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
		return projects.create(ctx, r, o, fields{"tags": []string{o.Marker}})
	},
	delete: deleteProject,
	read:   projects.read,
	marked: projects.marked,
}

// deleteProject first removes what the other services keep for a project, since Keystone tells them nothing.
func deleteProject(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	project := r.over(o.ID, r.Name)
	err := project.mustBeEmpty(ctx, nil)
	for _, service := range []infra.Service{infra.Compute, infra.Storage, infra.Networking} {
		if err == nil {
			err = project.everywhere(ctx, service, func(there *Region) error { return resetQuota(ctx, there, service, o.ID) })
		}
	}
	if err == nil {
		err = project.everywhere(ctx, infra.Networking, func(there *Region) error { return deleteDefaultGroup(ctx, there) })
	}
	if err != nil {
		return infra.Seen{}, listFailed(unsent(err))
	}
	return projects.delete(ctx, r, o.ID)
}

// deleteDefaultGroup comes last: Neutron makes the group again whenever the project's groups are listed.
func deleteDefaultGroup(ctx context.Context, r *Region) error {
	groups, err := securityGroups.list(ctx, r, url.Values{"project_id": {r.ProjectID}})
	for _, group := range matching(groups, projectOf, r.ProjectID) {
		if err == nil && group.Name == "default" {
			err = forgiveAbsence(r.call(ctx, infra.Networking, http.MethodDelete, securityGroups.path()+"/"+group.ID, nil, nil))
		}
	}
	return err
}
