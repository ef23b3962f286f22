package api

import (
	"context"
	"maps"
	"strings"

	"github.com/slipway-portal/slipway/jobs/intake/datafile"
	"github.com/slipway-portal/slipway/models"
)

type teamPatch struct {
	Limits   map[string]*int `json:"limits,omitempty" doc:"Any of servers, vcpus, ram_gb, volume_gb, public_ips, identities and vlans. Those left out stay, and null removes one"`
	Identity *string         `json:"identity,omitempty" nullable:"true" doc:"The identity whose project new resources go in unless they say; null for the portal's own"`
}

func readTeamChange(data []byte) (models.TeamChange, error) {
	var body teamPatch
	nulls, err := datafile.DecodePatch(data, &body)
	change := models.TeamChange{Limits: map[string]*int{}, Identity: body.Identity}
	if err != nil {
		return change, err
	}
	maps.Copy(change.Limits, body.Limits)
	for _, location := range nulls {
		switch key, isLimit := strings.CutPrefix(location, "limits."); {
		case isLimit:
			change.Limits[key] = nil
		case location == "identity":
			change.Identity = new("")
		case location == "limits": // in YAML, one slip of the indent would lift them all
			return change, models.Invalid("limits", "must name each limit that is to go, as in {vlans: null}")
		}
	}
	return change, nil
}

func (a *api) patchTeam(ctx context.Context, c *call, _ *struct{}) (*answer[teamView], error) {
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
