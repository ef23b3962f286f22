package web

import (
	"crypto/rand"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

type importView struct {
	*form
	*intake.Importable
	team   string
	clouds models.Clouds
}

func importRoute(team string) string { return teamRoute(team, "import") }

// importResources lists what the project holds and Slipway does not manage, and adopts what is chosen.
func (s *site) importResources(v *visit) (err error) {
	v.place = teamRoute(v.team.Name, "resources")
	view := importView{form: newForm(nil), team: v.team.Name, clouds: v.clouds}
	if v.Request.Method == http.MethodPost {
		if view.form, err = v.posted(); err != nil {
			return err
		}
	}
	maxAge := intake.HoldingsAge
	if view.Get("intent") == "refresh" {
		maxAge = 0
	}
	if view.Importable, err = s.Intake.Importable(v.ctx, v.actor, v.team.Name, maxAge); err != nil {
		return err
	}
	switch {
	case maxAge == 0:
		return v.redirect(importRoute(v.team.Name))
	case v.Request.Method == http.MethodPost && !view.previewing():
		request, err := s.submitImport(v, view)
		if err == nil {
			return v.redirect(requestRoute(request.ID))
		}
		if !view.refuse(err) {
			return err
		}
	}
	view.Set("key", rand.Text())
	return v.show(view.status(), "Import", importPage(view))
}

// submitImport takes "all" to mean all that was listed, and not what has turned up since.
func (s *site) submitImport(v *visit, view importView) (*models.Request, error) {
	field := "chosen"
	if view.Get("intent") == "all" {
		field = "listed"
	}
	if len(view.Values[field]) == 0 {
		return nil, models.Errorf(models.CodeInvalid, "Tick what you want to import, or import it all.")
	}
	order := intake.Order{Idempotency: view.idempotency(v.Request.URL.Path)}
	var chosen []*intake.Candidate
	for _, id := range view.Values[field] {
		if c := view.Find(id); c != nil && c.Obstacle == "" {
			chosen = append(chosen, c)
		} else {
			// As a fault, so that the second click of a double click still gets the first one's request.
			order.Faults.Add("resources", "the list has changed, and some of these can no longer be imported")
		}
	}
	order.Items = intake.Items(chosen)
	return s.Intake.Submit(v.ctx, v.actor, view.team, order)
}

// asCode is for what is ticked, or else for all.
func (v importView) asCode() asCode {
	chosen := slices.DeleteFunc(v.ready(""), func(c *intake.Candidate) bool { return v.Has("chosen") && !v.holds("chosen", c.Import) })
	return asCode{team: v.team, order: intake.Order{Items: intake.Items(chosen)}}
}

// ready lists the candidates of a kind that can be imported, or of all kinds for "".
func (v importView) ready(kind spec.Kind) []*intake.Candidate {
	return slices.DeleteFunc(slices.Clone(v.Candidates), func(c *intake.Candidate) bool { return c.Obstacle != "" || kind != "" && c.Kind != kind })
}

func (v importView) hindered() []*intake.Candidate {
	return slices.DeleteFunc(slices.Clone(v.Candidates), func(c *intake.Candidate) bool { return c.Obstacle == "" })
}

// complete reports whether every region has been read, so that an empty list means something.
func (v importView) complete() bool {
	return len(v.Holdings) > 0 && !slices.ContainsFunc(v.Holdings, func(h *models.Holding) bool { return h.ReadAt == nil })
}

// readAt is when the oldest of the readings was made, or nil if there is none.
func (v importView) readAt() (oldest *time.Time) {
	for _, h := range v.Holdings {
		if h.ReadAt != nil && (oldest == nil || h.ReadAt.Before(*oldest)) {
			oldest = h.ReadAt
		}
	}
	return oldest
}

// figures sums a candidate's spec up in a line.
func (v importView) figures(c *intake.Candidate) string {
	var parts []string
	switch s := c.Spec.(type) {
	case *spec.Network:
		if parts = []string{s.CIDR}; s.HasRouter() {
			parts = append(parts, "with a router")
		}
	case *spec.SecurityGroup:
		if len(s.Rules) > 0 {
			parts = []string{counted(len(s.Rules), "rule")}
		}
	case *spec.Volume:
		parts = []string{storage(s.SizeGB), s.Zone}
	case *spec.Server:
		if parts = []string{s.Flavor, s.Image, s.Zone}; s.PublicIP {
			parts = append(parts, "public address")
		}
	}
	if usual := v.Holdings[0]; c.Cloud != usual.Cloud || c.Region != usual.Region {
		parts = append(parts, c.Cloud+" "+c.Region)
	}
	return dotted(append(parts, c.Description)...)
}

func broughtAlong(c *intake.Candidate) string {
	var names []string
	for _, need := range c.Needs {
		names = append(names, need.Name)
	}
	return strings.Join(names, ", ")
}
