package web

import (
	"slices"
	"strconv"
	"strings"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// controlPool changes a pool's size, or gives it back the spec of its old servers.
func (s *site) controlPool(v *visit) error {
	f, err := v.posted()
	if err != nil {
		return err
	}
	r, err := v.db.Resource(v.team.ID, v.Param("name"))
	if err != nil {
		return err
	}
	pool, err := loadPool(v.db, r)
	if err != nil {
		return err
	}
	changed, err := pool.changedBy(f)
	if err == nil {
		_, err = s.Intake.Submit(v.ctx, v.actor, v.team.Name, intake.Order{Idempotency: f.idempotency(v.Request.URL.Path), Items: []intake.Item{
			{Name: r.Name, Spec: changed, Description: r.Description, Labels: r.Labels, IfMatch: f.etag()},
		}})
	}
	switch {
	case err == nil:
		return v.redirect(resourceRoute(v.team.Name, r.Name))
	case f.refuse(err):
		return s.showResource(v, f)
	default:
		return err
	}
}

func (p *poolView) changedBy(f *form) (*spec.Pool, error) {
	if p == nil {
		return nil, errNoIntent
	}
	changed := *p.Pool
	switch {
	case f.Has("replicas") && p.Autoscale == nil:
		n, err := strconv.Atoi(strings.TrimSpace(f.Get("replicas")))
		if changed.Replicas = &n; err != nil {
			return nil, models.Invalid("replicas", "must be a whole number, not %q", infra.Clip(f.Get("replicas")))
		}
	case f.Has("previous"):
		i := slices.IndexFunc(p.servers, func(c kinds.Child) bool { return c.Labels[kinds.ConfigHash] == f.Get("previous") })
		if i < 0 {
			return nil, models.Errorf(models.CodeConflict, "No server has that spec any more. Edit the pool instead.")
		}
		if server, ok := p.servers[i].Spec.(*spec.Server); ok {
			changed.Server = *server
		}
	default:
		return nil, errNoIntent
	}
	return &changed, nil
}
