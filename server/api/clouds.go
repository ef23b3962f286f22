package api

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
)

func (a *api) cloudRoutes() {
	register(a, route{
		id: "list-clouds", summary: "List the clouds, the default first, with what they offer and their health",
		method: http.MethodGet, path: "/clouds",
	}, a.listClouds)
}

type cloudView struct {
	Name      string       `json:"name"`
	Default   bool         `json:"default"`
	Simulated bool         `json:"simulated"`
	Project   *string      `json:"project" doc:"The portal's own project; null until a sign-in has worked"`
	Healthy   bool         `json:"healthy" doc:"Whether the last sign-in worked, and the last refresh of every service"`
	Problem   *string      `json:"problem" doc:"Why the last sign-in failed"`
	Paused    bool         `json:"paused" doc:"Whether an admin holds back all calls to it. Requests are still accepted"`
	Regions   []regionView `json:"regions" doc:"The default one is first"`

	Identities identityOfferView `json:"identities"`
	VLANs      vlanOfferView     `json:"vlans"`
}

type regionView struct {
	Name        string                  `json:"name"`
	Services    []serviceView           `json:"services"`
	Zones       []string                `json:"zones" doc:"Zones for servers"`
	Flavors     []infra.Flavor          `json:"flavors"`
	Images      []infra.Image           `json:"images"`
	VolumeZones []string                `json:"volume_zones"`
	VolumeTypes []string                `json:"volume_types"`
	Networks    []infra.ExistingNetwork `json:"networks" doc:"Networks that Slipway did not make. Only admins see those private to the portal's project"`
	Routers     bool                    `json:"routers" doc:"Whether there are routers and public addresses"`
	Quotas      []infra.Quota           `json:"quotas" doc:"A limit of -1 is none"`
}

type serviceView struct {
	Name    infra.Service `json:"name"`
	Healthy bool          `json:"healthy"`
	Problem *string       `json:"problem" doc:"Why the last refresh failed"`
	ReadAt  *time.Time    `json:"read_at" doc:"When the last refresh worked"`
}

func (a *api) listClouds(ctx context.Context, c *call, in *Paging) (*answer[list[cloudView]], error) {
	clouds, err := a.Store.Read(ctx).Clouds()
	if err != nil {
		return nil, err
	}
	page := models.Page[*models.Cloud]{Items: clouds}
	if in.Cursor != "" {
		start, err := strconv.Atoi(in.Cursor)
		if err != nil || start < 0 || start > len(clouds) {
			return nil, errCursor
		}
		page.Items = clouds[start:]
	}
	if len(page.Items) > in.Limit {
		page.Items, page.Next = page.Items[:in.Limit], strconv.Itoa(len(clouds)-len(page.Items)+in.Limit)
	}
	return listOf(page, func(cloud *models.Cloud) cloudView { return a.viewCloud(cloud, cloud == clouds[0], c.actor) }), nil
}

func (a *api) viewCloud(cloud *models.Cloud, isDefault bool, actor models.Actor) cloudView {
	view := cloudView{
		Name: cloud.Name, Default: isDefault, Simulated: cloud.Simulated, Project: orNull(cloud.ProjectName),
		Healthy: cloud.ProjectID != "" && cloud.Problem == "", Problem: orNull(cloud.Problem), Paused: cloud.PausedAt != nil,
		Regions: viewsOf(cloud.Regions, func(region *models.Region) regionView { return viewRegion(region, actor) }),
	}
	view.Identities, view.VLANs = viewOffer(kinds.OfferOf(cloud, "", a.Intake.Policy()))
	for _, region := range view.Regions {
		view.Healthy = view.Healthy && !slices.ContainsFunc(region.Services, func(s serviceView) bool { return !s.Healthy })
	}
	return view
}

func viewRegion(region *models.Region, actor models.Actor) regionView {
	inv := region.Inventory
	hidden := func(n infra.ExistingNetwork) bool { return !actor.Admin && !n.Shared && !n.External }
	return regionView{
		Name: region.Name, Services: viewsOf(region.Offerings, viewService),
		Zones: copied(inv.Zones), Flavors: copied(inv.Flavors), Images: copied(inv.Images),
		VolumeZones: copied(inv.VolumeZones), VolumeTypes: copied(inv.VolumeTypes),
		Networks: slices.DeleteFunc(copied(inv.Networks), hidden), Routers: inv.Routers, Quotas: copied(inv.Quotas),
	}
}

func viewService(o *models.Offering) serviceView {
	return serviceView{o.Service, o.Problem == "" && o.ReadAt != nil, orNull(o.Problem), inUTC(o.ReadAt)}
}
