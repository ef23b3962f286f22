package api

import (
	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models/spec"
)

type identityOfferView struct {
	Available bool         `json:"available"`
	Problem   *string      `json:"problem" doc:"Why none can be made"`
	Roles     []string     `json:"roles" doc:"Those that an identity may ask for"`
	Ceiling   spec.Amounts `json:"quota_ceiling" doc:"An identity's quota where it names none, and the most that a member may ask for; -1 is no limit"`
}

type vlanOfferView struct {
	Available bool    `json:"available" doc:"It stays true while every VLAN is taken: a request then waits"`
	Problem   *string `json:"problem" doc:"Why none can be made"`
}

func viewOffer(o kinds.Offer) (identityOfferView, vlanOfferView) {
	problem := func(err error) *string {
		if err == nil {
			return nil
		}
		return new(err.Error())
	}
	return identityOfferView{o.NoIdentities == nil, problem(o.NoIdentities), o.Roles, o.Ceiling}, vlanOfferView{o.NoVLANs == nil, problem(o.NoVLANs)}
}
