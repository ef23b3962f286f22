package api

import (
	"context"
	"maps"
	"strings"

	"github.com/slipway-portal/slipway/jobs/intake/datafile"
	"github.com/slipway-portal/slipway/models"
)

type teamPatch struct {
	LeasePatch
	Limits   map[string]*int `json:"limits,omitempty" doc:"Any of servers, vcpus, ram_gb, volume_gb, public_ips, identities and vlans. Those left out stay, and null removes one"`
	Identity *string         `json:"identity,omitempty" nullable:"true" doc:"The identity whose project new resources go in unless they say; null for the portal's own"`
	Allowed  models.Allowed  `json:"allowed,omitempty" doc:"Any of clouds, regions, flavors and images: all that the team may use of that sort. Those left out stay, and null allows all"`
	Approval approvalPatch   `json:"approval,omitzero"`
}

type approvalPatch struct {
	Mode       models.ApprovalMode `json:"mode,omitempty" enum:"never,always,above" doc:"Which of the team's requests wait for an admin"`
	Thresholds map[string]*int     `json:"thresholds,omitempty" doc:"For above: the most that one request may add with no approval, keyed as limits. Those left out stay, and null removes one"`
}

func readTeamChange(data []byte) (models.TeamChange, error) {
	var body teamPatch
	nulls, err := datafile.DecodePatch(data, &body)
	change := models.TeamChange{Limits: map[string]*int{}, Identity: body.Identity, Leases: body.change(nulls)}
	if err != nil {
		return change, err
	}
	maps.Copy(change.Limits, body.Limits)
	readAdmission(body, nulls, &change)
	for _, location := range nulls {
		switch key, isLimit := strings.CutPrefix(location, "limits."); {
		case isLimit:
			change.Limits[key] = nil
		case location == "identity":
			change.Identity = new("")
		case location == "allowed", location == "approval", location == "approval.thresholds":
			return change, models.Invalid(location, "must name each setting that is to change")
		case location == "limits": // in YAML, one slip of the indent would lift them all
			return change, models.Invalid("limits", "must name each limit that is to go, as in {vlans: null}")
		}
	}
	return change, nil
}

func readAdmission(body teamPatch, nulls []string, change *models.TeamChange) {
	change.Allowed, change.Approval = models.Allowed{}, models.ApprovalChange{Mode: body.Approval.Mode, Thresholds: map[string]*int{}}
	maps.Copy(change.Approval.Thresholds, body.Approval.Thresholds)
	for list, names := range body.Allowed {
		change.Allowed[list] = copied(names)
	}
	for _, location := range nulls {
		if list, ok := strings.CutPrefix(location, "allowed."); ok {
			change.Allowed[list] = nil
		} else if key, ok := strings.CutPrefix(location, "approval.thresholds."); ok {
			change.Approval.Thresholds[key] = nil
		}
	}
}

func (a *api) changeTeam(ctx context.Context, c *call, _ *struct{}) (*answer[teamView], error) {
	change, err := readTeamChange(c.body)
	if err != nil {
		return nil, err
	}
	view, err := once(ctx, a.Store, c, func(tx *models.Tx) (teamView, error) {
		team, err := tx.ChangeTeam(c.actor, c.team.Name, change, a.Intake.Policy())
		if err != nil {
			return teamView{}, err
		}
		return c.viewTeam(tx.Reader, team)
	})
	return &answer[teamView]{view}, err
}
