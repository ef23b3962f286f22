package intake

import (
	"fmt"
	"slices"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// rivals is how an order stands to its team's requests that wait to be admitted.
type rivals struct {
	any bool
	// awaited has those of the order's names that only such a request is to make.
	awaited map[string]*models.Resource
	// twin has the same order, and so stands for it. The order supersedes the outdone.
	twin    *models.Request
	outdone []*models.Request
}

// findAwaited comes before the plan. A request that is being admitted was the newest for its names, or it would be over.
func (p *planner) findAwaited(names []string) (err error) {
	if p.rivals = (rivals{}); p.held != nil {
		return nil
	}
	if p.rivals.any, err = p.db.AnyAwaiting(p.team.ID); err != nil || !p.rivals.any {
		return err
	}
	p.rivals.awaited, err = p.db.AwaitedResources(p.team.ID, slices.DeleteFunc(slices.Clone(names), func(name string) bool { return p.stored[name] != nil }))
	return err
}

// findRivals comes after it. A waiting request is outdone by an order that wants something else of one
// of its resources, or that asks for all of them.
func (p *planner) findRivals() error {
	if !p.rivals.any || len(p.order.Items) == 0 || p.order.Items[0].parent != nil || p.upkeep() {
		return nil
	}
	var names []string
	for _, e := range p.entries {
		names = append(names, e.Name)
	}
	changes, err := p.db.HeldChanges(p.team.ID, names)
	if err != nil {
		return err
	}
	var ids []string
	opposed := map[string]bool{}
	for _, change := range changes {
		ids = append(ids, change.RequestID)
		opposed[change.RequestID] = opposed[change.RequestID] || p.opposes(p.byName[change.Name], change)
	}
	slices.Sort(ids)
	requests, err := p.db.RequestsByID(slices.Compact(ids))
	if err != nil {
		return err
	}
	for _, request := range requests {
		if opposed[request.ID] {
			p.rivals.outdone = append(p.rivals.outdone, request)
		} else if p.asksAllOf(request) {
			if err := p.noteRepeat(request); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *planner) opposes(e *entry, held *models.Change) bool {
	if e.deleting {
		return held.Verb != models.VerbDelete
	}
	// What is only taken along, tended or repaired says nothing of what is wanted.
	asItIs := e.stored != nil && spec.Hash(e.Spec) == spec.Hash(e.stored.Spec)
	if asItIs && (e.at == "" || e.tended || p.order.Action == models.ActionRepair) {
		return false
	}
	return spec.Hash(e.Spec) != spec.Hash(held.Proposed)
}

func (p *planner) asksAllOf(request *models.Request) bool {
	return request.Action == p.order.Action && !slices.ContainsFunc(request.Changes, func(c *models.Change) bool {
		return c.Verb != models.VerbNone && !c.Along && (p.byName[c.Name] == nil || p.byName[c.Name].at == "")
	})
}

func (p *planner) noteRepeat(request *models.Request) error {
	hold, err := p.db.Hold(request.ID)
	if err != nil {
		return err
	}
	body, err := p.encodeOrder()
	// One that waits under a rule that has since been eased is better replaced.
	if body == hold.Body && (!request.AwaitsApproval() || p.ruleAsks() != "") {
		p.rivals.twin = request
	} else {
		p.rivals.outdone = append(p.rivals.outdone, request)
	}
	return err
}

// displaced lists those whose share of the team's limits is the order's.
func (r *rivals) displaced() (ids []string) {
	for _, request := range append(slices.Clone(r.outdone), r.twin) {
		if request != nil {
			ids = append(ids, request.ID)
		}
	}
	return ids
}

func (r *rivals) supersede(tx *models.Tx, p *planner) error {
	for _, request := range r.outdone {
		if err := tx.EndRequest(request, &models.Failure{
			Code:    models.FailureSuperseded,
			Message: fmt.Sprintf("A newer request by %s took its place before it could start.", p.actor.Name),
			Advice:  "Nothing was made or changed. Follow request " + p.requestID() + " instead.",
		}, p.actor.Name); err != nil {
			return err
		}
	}
	r.outdone = nil
	return nil
}

// requestID is that of the request which the order becomes.
func (p *planner) requestID() string {
	if p.held != nil {
		return p.held.ID
	}
	if p.id == "" {
		p.id = models.NewID()
	}
	return p.id
}

// newID is the one that the resource was shown with while its request was held, if it was.
func (p *planner) newID(name string) string {
	if p.hold != nil {
		if held := p.hold.Resource(name); held != nil && held.ETag == "" && held.ID != "" {
			return held.ID
		}
	}
	return models.NewID()
}
