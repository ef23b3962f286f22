package web

import (
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

const historyLength = 8

type resourceView struct {
	frame
	*models.Resource
	objects      []*models.Object
	uses, usedBy []*models.Resource
	history      []*models.Request
	credentials  []kinds.Credential
	policy       spec.Policy
	// crowded is set if it has more users than were read.
	crowded bool
	// quotas are an identity's.
	quotas []infra.Quota
	// pool is nil for any other kind, and control holds the refusal of a change to it.
	pool    *poolView
	control *form
	// environment is nil for any other kind.
	environment *environmentView
	drift       []string
	// server is nil for any other kind, and serverParts are an environment's.
	server      *serverView
	serverParts []*serverView
	// holder is the resource whose lease and lock count: itself, or its topmost parent.
	holder *models.Resource
	lineage
	// destinations are where an address can move to, and moreDestinations is set if those are not all.
	destinations     []option
	moreDestinations bool
}

func (s *site) resource(v *visit) error { return s.showResource(v, newForm(nil)) }

func (s *site) showResource(v *visit, control *form) error {
	r, err := v.db.Resource(v.team.ID, v.Param("name"))
	switch code := models.CodeOf(err); {
	case code == models.CodeResourceNotFound:
		return v.showDeleted(v.Param("name"), err)
	case code == models.CodeHeld:
		return v.showAwaited(v.Param("name"))
	case err != nil:
		return err
	}
	pool, err := loadPool(v.db, r)
	if err != nil {
		return err
	}
	if !v.can(models.Member) {
		r.Spec = spec.Redacted(r.Spec)
	}
	view := resourceView{frame: v.frame, Resource: r, policy: s.Intake.Policy(), pool: pool, control: control}
	if view.objects, err = v.db.Objects(r.ID); err != nil {
		return err
	}
	if cloud := v.clouds.Named(r.Cloud); r.Kind == spec.KindIdentity && cloud != nil {
		if view.quotas, err = identityQuotas(v.db, r, cloud, r.Region, view.policy); err != nil {
			return err
		}
	}
	view.credentials = liveCredentials(v, r, view.objects)
	if view.uses, err = v.db.ResourcesNamed(v.team.ID, linkedNames(r)); err != nil {
		return err
	}
	if err := view.loadUsers(v.db); err != nil {
		return err
	}
	if err := v.loadLineage(&view); err != nil {
		return err
	}
	if err := s.loadEnvironment(v.db, &view); err != nil {
		return err
	}
	if err := v.loadServers(&view); err != nil {
		return err
	}
	if err := v.loadLease(&view); err != nil {
		return err
	}
	if err := v.loadDestinations(&view); err != nil {
		return err
	}
	if view.drift, err = driftOf(v.db, r, view.objects); err != nil {
		return err
	}
	history, err := v.db.Requests(models.RequestFilter{ResourceID: r.ID, Except: readings, Paging: models.Paging{Limit: historyLength}})
	if err != nil {
		return err
	}
	view.history = history.Items
	return v.show(control.status(), r.Name, resourcePage(view))
}

func (v resourceView) held() []*models.Request {
	return slices.DeleteFunc(slices.Clone(v.history), func(r *models.Request) bool { return !r.Awaiting() })
}

// loadUsers reads only the oldest users of what a whole team may share, such as a network.
func (v *resourceView) loadUsers(db models.Reader) (err error) {
	var users models.Page[*models.Resource]
	if takesSnapshot(v.Resource) || v.Kind == spec.KindPool || v.Kind == spec.KindEnvironment {
		users.Items, err = db.Dependants(v.ID)
	} else {
		users, err = db.SomeDependants(v.ID, models.ResourceFilter{})
		slices.SortFunc(users.Items, byName)
	}
	v.usedBy, v.crowded = withoutChildren(users.Items, v.Name), users.Next != ""
	return err
}

func byName(a, b *models.Resource) int { return strings.Compare(a.Name, b.Name) }

func linkedNames(r *models.Resource) (names []string) {
	for _, link := range r.Spec.Links() {
		if link.Name != r.Name {
			names = append(names, link.Name)
		}
	}
	return names
}

// canRetry reports whether the last request has ended, and can be gone on from.
func (v resourceView) canRetry() bool {
	return v.can(models.Member) && slices.ContainsFunc(v.history, func(r *models.Request) bool {
		return r.ID == v.LastRequestID && r.Failure != nil && r.Ended()
	})
}

// canChange reports whether an edit or a delete would be taken.
func (v resourceView) canChange() bool {
	return v.can(models.Member) && v.forAdmins() == "" && v.Parent == ""
}

func (v resourceView) route() string { return resourceRoute(v.team.Name, v.Name) }
