package intake

import (
	"encoding/json"
	"slices"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// heldOrder is an order as it is kept. Two that ask for the same are written the same.
type heldOrder struct {
	Order
	Items []heldItem `json:"items,omitempty"`
	// Retries is set in place of Items, which then follow from that request.
	Retries string `json:"retries,omitempty"`
}

type heldItem struct {
	Item
	Kind     spec.Kind       `json:"kind,omitempty"`
	Spec     json.RawMessage `json:"spec,omitempty"`
	InPortal bool            `json:"in_portal,omitempty"`
}

// encodeOrder comes after the plan, which has pinned the blueprints' versions. The preconditions have been met.
func (p *planner) encodeOrder() (infra.Secret, error) {
	kept := heldOrder{Order: p.order, Retries: p.retries}
	for _, item := range p.order.Items {
		held := heldItem{Item: item, InPortal: item.inPortal}
		if item.Spec != nil {
			text, err := json.Marshal(item.Spec)
			if err != nil {
				return "", err
			}
			held.Kind, held.Spec = item.Spec.Kind(), text
		}
		if p.retries == "" {
			kept.Items = append(kept.Items, held)
		}
	}
	text, err := json.Marshal(kept)
	return infra.Secret(text), err
}

func (p *planner) storeHold(tx *models.Tx, request *models.Request) (err error) {
	hold := &models.Hold{RequestID: request.ID, Timeout: p.order.Timeout, Asker: models.Asker{ID: p.actor.ID, Name: p.actor.Name, Admin: p.actor.Admin}}
	if hold.Body, err = p.encodeOrder(); err != nil {
		return err
	}
	plan, err := json.Marshal(p.summary())
	if err != nil {
		return err
	}
	hold.Plan, hold.Resources, hold.Adds = string(plan), p.heldResources(), p.adds
	if err := p.rivals.supersede(tx, p); err != nil {
		return err
	}
	if p.held == nil {
		err = tx.AddRequest(request, nil)
	} else if err = tx.ReplanRequest(request, nil); err == nil && p.held.Held == models.ReasonQuota && request.Held != models.ReasonQuota {
		err = tx.LeaveLine(request.ID)
	}
	if err != nil {
		return err
	}
	return tx.SaveHold(hold)
}

func (p *planner) heldResources() (resources []models.HeldResource) {
	for _, e := range p.entries {
		project := p.quotaKeyOf(e)
		held := models.HeldResource{
			ID: e.id, Name: e.Name, Kind: e.kind(), Verb: e.verb(), Cloud: project.Cloud, Region: project.Region, Identity: project.Identity,
			Parent: e.parentName(), Part: e.part, Import: e.Import, Description: e.Description, Labels: e.Labels, Lease: e.lease,
		}
		if e.stored != nil {
			held.ETag = e.stored.ETag()
		}
		resources = append(resources, held)
	}
	return resources
}

// replan plans a held request's order against the team as it is now, for who asked.
func (in *Intake) replan(tx *models.Tx, request *models.Request) (*planner, error) {
	hold, err := tx.Hold(request.ID)
	if err != nil {
		return nil, err
	}
	p, err := in.reopen(tx.Reader, request, hold, models.Actor{ID: hold.Asker.ID, Name: hold.Asker.Name, Admin: hold.Asker.Admin})
	if err != nil {
		return nil, err
	}
	p.held, p.hold = request, hold
	return p, p.plan(tx.Reader)
}

// reopen returns a planner with a hold's order.
func (in *Intake) reopen(db models.Reader, request *models.Request, hold *models.Hold, actor models.Actor) (*planner, error) {
	var kept heldOrder
	if err := json.Unmarshal([]byte(hold.Body), &kept); err != nil {
		return nil, err
	}
	p := in.plannerFor(request, actor, kept.Order)
	if p.order.Timeout, p.retries = hold.Timeout, kept.Retries; p.retries != "" {
		retried, err := db.Request(models.System, p.retries, models.Viewer)
		if err == nil {
			p.order.Items, err = retryItems(db, retried)
		}
		return p, err
	}
	var names []string
	for _, held := range kept.Items {
		item := held.Item
		if item.inPortal = held.InPortal; held.Kind != "" {
			item.Spec = spec.New(held.Kind)
			if err := json.Unmarshal(held.Spec, item.Spec); err != nil {
				return nil, err
			}
		}
		item.written = item.Name // there is no file for a fault to point into
		p.order.Items, names = append(p.order.Items, item), append(names, item.Name)
	}
	stored, err := db.ResourcesNamed(request.TeamID, names)
	if p.order.Action == models.ActionApply {
		p.order.Items = keepUntouched(p.order.Items, hold, stored)
	}
	return p, err
}

// keepUntouched makes what the plan left alone stay as it is now, whatever others have done to it meanwhile.
func keepUntouched(items []Item, hold *models.Hold, stored []*models.Resource) (kept []Item) {
	for _, item := range items {
		held, at := hold.Resource(item.Name), slices.IndexFunc(stored, func(r *models.Resource) bool { return r.Name == item.Name })
		switch {
		case held == nil:
		case held.Verb != models.VerbNone || at >= 0 && stored[at].ETag() == held.ETag && !stored[at].Doomed:
			kept = append(kept, item)
		case at >= 0 && !stored[at].Doomed:
			kept = append(kept, itemOf(stored[at]))
		}
	}
	return kept
}

// resubmit is the retry of a request that was never admitted: a new one with its order, which starts from the beginning.
func (in *Intake) resubmit(db models.Reader, request *models.Request, actor models.Actor) (*planner, error) {
	if !request.MayBeRetried() {
		return nil, models.Errorf(models.CodeConflict, "The request was %s, and cannot be retried. Send a new one.", request.Failure.Code)
	}
	hold, err := db.Hold(request.ID)
	if err != nil {
		return nil, err
	}
	p, err := in.reopen(db, request, hold, actor)
	if err != nil {
		return nil, err
	}
	for i := range p.order.Items {
		item := &p.order.Items[i]
		switch held := hold.Resource(item.Name); {
		case held == nil || held.Verb == models.VerbNone || p.retries != "":
		case held.ETag == "":
			item.IfNoneMatch = "*"
		default:
			item.IfMatch = held.ETag
		}
	}
	return p, nil
}
