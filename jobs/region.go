package jobs

import (
	"context"
	"errors"
	"fmt"

	"github.com/slipway-portal/slipway/jobs/openstack"
	"github.com/slipway-portal/slipway/models/infra"
)

var (
	errNoDatabase = &openstack.Error{Class: openstack.Unavailable, Message: "Slipway's database did not answer"}
	errNoProject  = &openstack.Error{Class: openstack.Unavailable, Message: "its project has not been made"}
)

// region signs in, if need be, to the portal's project or to the identity's that has the row homeID.
// It refuses any portal's project but the recorded one, from which all our objects would look deleted.
func (e *Engine) region(ctx context.Context, cloudName, name, homeID string) (*openstack.Region, error) {
	clouds, err := e.store.Read(ctx).Clouds()
	if err != nil {
		return nil, errNoDatabase
	}
	cloud, record := e.clouds[cloudName], clouds.Named(cloudName)
	if cloud == nil || record == nil {
		return nil, &openstack.Error{Class: openstack.Credentials, Message: fmt.Sprintf("Slipway was started without the cloud %q", cloudName)}
	}
	region, err := cloud.Region(ctx, name)
	if err == nil && record.ProjectID != "" && record.ProjectID != region.ProjectID {
		return nil, &openstack.Error{Class: openstack.Credentials, Message: fmt.Sprintf(
			"the credentials of %s now lead to the project %s, not to %s (%s)", cloudName, region.ProjectID, record.ProjectName, record.ProjectID)}
	}
	if err != nil || homeID == "" {
		return region, err
	}
	return e.enter(ctx, region, homeID)
}

func (e *Engine) enter(ctx context.Context, region *openstack.Region, homeID string) (*openstack.Region, error) {
	home, err := e.store.Read(ctx).Home(homeID)
	switch {
	case err != nil:
		return nil, errNoDatabase
	case home.Project.InDoubt():
		return nil, &openstack.Error{Class: openstack.Unavailable, Service: infra.Identity, Message: "its project is being looked for"}
	case home.Project.CloudID == "":
		return nil, errNoProject
	}
	tenant := openstack.Tenant{Name: home.Project.Ref.Resource(), ProjectID: home.Project.CloudID, Grants: home.Grants}
	if home.User != nil {
		tenant.UserID = home.User.CloudID
	}
	if home.Open {
		tenant.Password = home.User.Secret
	}
	return region.Enter(ctx, tenant)
}

// moot reports whether a call is a search in a project that does not exist, which finds nothing.
func (c *call) moot() bool { return c.action == search && errors.Is(c.err, errNoProject) }
