package intake

import (
	"slices"

	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// Expiry changes no spec. The servers of an expired resource are declared as shelved whatever theirs
// says, so a renewal brings back each as it was, and a file that is applied again brings back none.

// HasServers reports whether expiry shelves anything of the kind.
func HasServers(kind spec.Kind) bool {
	return kind == spec.KindServer || kind == spec.KindPool || kind == spec.KindEnvironment
}

// astray returns the servers of a leaseholder that are not as its lease has them, each after its pool
// if it has one. `underWay` is whether there are others, that a request is bringing there.
func astray(db models.Reader, holder *models.Resource, expired bool) (found []*models.Resource, underWay bool, err error) {
	family, err := db.Descendants(holder.ID)
	if err != nil {
		return nil, false, err
	}
	family = append(family, holder)
	for _, r := range family {
		server, ok := r.Spec.(*spec.Server)
		if !ok || r.Doomed {
			continue
		}
		power := r.Outputs["power"]
		if expired && (power == spec.Shelved && !r.State.Busy() || power == "" && !r.State.Busy()) ||
			!expired && (server.Power == spec.Shelved || power != spec.Shelved && !r.State.Busy()) {
			continue
		}
		if r.State.Busy() {
			action, err := db.ActionOf(r.LastRequestID)
			if err != nil {
				return nil, false, err
			}
			if (action == models.ActionExpire) == expired {
				underWay = true
				continue
			}
		}
		if i := slices.IndexFunc(family, func(p *models.Resource) bool { return p.ID == r.ParentID && p.Kind == spec.KindPool }); i >= 0 && !slices.Contains(found, family[i]) {
			found = append(found, family[i])
		}
		found = append(found, r)
	}
	return found, underWay, nil
}

// sleepOrder asks for resources that are astray to be shelved or brought back.
func sleepOrder(action models.Action, resources []*models.Resource) Order {
	order := Order{Action: action}
	for _, r := range resources {
		item := Item{Name: r.Name}
		if r.Parent != "" && r.Part == "" {
			item.parent = &models.Resource{ID: r.ParentID, Name: r.Parent}
		}
		order.Items = append(order.Items, item)
	}
	return order
}

// enterWoken takes along the servers of an expired resource whose lease an apply renews.
func (p *planner) enterWoken() error {
	for _, e := range slices.Clone(p.entries) {
		if e.stored == nil || !e.stored.Lease.Expired() || e.lease.Expired() {
			continue
		}
		sleepers, _, err := astray(p.db, e.stored, false)
		if err != nil {
			return err
		}
		for _, r := range sleepers {
			if p.byName[r.Name] == nil {
				p.stored[r.Name] = r
				p.enter(following(r))
			}
			p.byName[r.Name].woken = true
		}
	}
	return nil
}

// isExpired reports whether the lease that counts for an entry with servers will have ended.
func (p *planner) isExpired(e *entry) (bool, error) {
	if !HasServers(e.kind()) {
		return false, nil
	}
	holder, err := p.holderOf(e)
	return holder.lease.Expired(), err
}

// checkExpired refuses to start or change what expiry has shelved, unless the order renews its lease.
func (p *planner) checkExpired() error {
	for _, e := range p.entries {
		if e.at == "" || e.along || e.tended || !e.resource.Expired || !e.newGeneration() && p.order.Action != models.ActionRepair {
			continue
		}
		holder, err := p.holderOf(e)
		if err != nil {
			return err
		}
		return &models.Error{
			Code: models.CodeExpired, Faults: models.Faults{{Location: e.at, Message: "the lease of " + holder.Name + " has ended"}},
			Message: holder.Name + " has expired, so it stays shelved as it is. Extend its lease first, which also brings its servers back.",
		}
	}
	return nil
}

// leaseSurroundings tells a kind's Upkeep and Brood whether the resource has expired.
func leaseSurroundings(db models.Reader, r *kinds.Resource) error {
	holder, err := db.Leaseholder(r.Stored)
	r.Expired = holder.Lease.Expired()
	return err
}
