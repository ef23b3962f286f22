package api

import (
	"context"
	"time"

	"github.com/slipway-portal/slipway/models"
)

type vlansView struct {
	Ranges []vlanRangeView `json:"ranges" doc:"Each --vlan-range, once for each region where VLANs can be made"`
	Held   []vlanView      `json:"held" doc:"The VLANs that are not free"`
}

type vlanRangeView struct {
	Cloud   string `json:"cloud"`
	Region  string `json:"region"`
	Physnet string `json:"physical_network"`
	First   int    `json:"first"`
	Last    int    `json:"last"`
	Free    int    `json:"free" doc:"What others hold is known only once a create has run into it"`
}

type vlanView struct {
	Cloud    string    `json:"cloud"`
	Region   string    `json:"region"`
	Physnet  string    `json:"physical_network"`
	VLAN     int       `json:"vlan"`
	Team     *string   `json:"team" doc:"Null, like resource, if Neutron has it for someone else"`
	Resource *string   `json:"resource"`
	Since    time.Time `json:"since" doc:"When it was claimed or, if it is someone else's, last seen to be"`
}

func (a *api) getVLANs(ctx context.Context, _ *call, _ *struct{}) (*answer[vlansView], error) {
	pools, err := a.Store.Read(ctx).VLANPools(a.Intake.Policy().VLANs)
	view := vlansView{[]vlanRangeView{}, []vlanView{}}
	for _, pool := range pools {
		view.Ranges = append(view.Ranges, viewsOf(pool.Ranges, func(r models.VLANRangeUse) vlanRangeView {
			return vlanRangeView{pool.Cloud, pool.Region, r.Physnet, r.First, r.Last, r.Free}
		})...)
		view.Held = append(view.Held, viewsOf(pool.Held, func(h models.VLANHolder) vlanView {
			return vlanView{h.Cloud, h.Region, h.Physnet, h.VLAN, orNull(h.Team), orNull(h.Resource), h.Since.UTC()}
		})...)
	}
	return &answer[vlansView]{view}, err
}
