package intake

import (
	"context"
	"errors"
	"slices"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// RollBack starts to undo a request that has been stopped: it deletes the resources that the
// request made, and gives those that it changed their old specs. It leaves what others have since
// changed or built on, and what cannot go back without a loss, such as a volume that has grown.
func (in *Intake) RollBack(ctx context.Context, tx *models.Tx, request *models.Request, actor models.Actor) error {
	items, err := undoing(tx.Reader, request)
	for err == nil && len(items) > 0 {
		if items, err = withoutUsed(tx.Reader, request.TeamID, items); err != nil || len(items) == 0 {
			break
		}
		p := in.plannerFor(request, actor, Order{Action: models.ActionRollback, Items: items})
		p.undoes = request.ID
		err = p.plan(tx.Reader)
		if refusal, refused := errors.AsType[*models.Error](err); refused {
			items, err = withoutRefused(items, refusal), nil
		} else if err == nil {
			return in.startRollback(ctx, tx, request, p)
		}
	}
	if err != nil {
		return err
	}
	return tx.EndRequest(request, request.AfterRollback(nil), actor.Name)
}

func (in *Intake) startRollback(ctx context.Context, tx *models.Tx, request *models.Request, p *planner) error {
	rollback, err := in.admit(ctx, tx, p)
	if err != nil {
		return err
	}
	if request.RollbackID = rollback.ID; rollback.Ended() {
		return tx.EndRequest(request, request.AfterRollback(rollback), p.actor.Name)
	}
	// The rollback has a deadline of its own, and this request ends with it.
	request.State, request.Deadline, request.DueAt = models.RequestRunning, rollback.Deadline, nil
	tx.TellOfRequest(request, "rolling_back", p.actor.Name)
	return tx.SaveRequest(request)
}

func undoing(db models.Reader, request *models.Request) ([]Item, error) {
	changes, err := changesOf(db, request.ID)
	var items []Item
	for _, c := range changes {
		if c.Own && !c.Along && c.current() && !c.claimed {
			item := itemOf(c.resource)
			if item.remove = c.Previous == nil; !item.remove {
				item.Spec = c.Previous
			}
			items = append(items, item)
		}
	}
	return items, err
}

// withoutUsed takes out the deletions of what some other resource uses, or uses a child of.
func withoutUsed(db models.Reader, teamID string, items []Item) ([]Item, error) {
	for {
		var names []string
		inOrder := map[string]bool{}
		for _, item := range items {
			if inOrder[item.Name] = true; item.remove {
				names = append(names, item.Name)
			}
		}
		resources, err := db.ResourcesNamed(teamID, names)
		if err != nil {
			return nil, err
		}
		descendants, err := db.Descendants(idsOf(resources)...)
		if err != nil {
			return nil, err
		}
		users, err := db.Dependants(idsOf(slices.Concat(resources, descendants))...)
		if err != nil {
			return nil, err
		}
		for _, child := range descendants {
			inOrder[child.Name] = true
		}
		used := map[string]bool{}
		for _, user := range users {
			for _, name := range user.Names() {
				used[name] = used[name] || !inOrder[user.Name]
			}
			for _, origin := range slices.Concat(resources, descendants) {
				if spec.OriginOf(user.Spec).Name == origin.Name && !Outlives(user, origin) && !inOrder[user.Name] {
					used[origin.Name] = true
				}
			}
		}
		for _, child := range slices.Backward(descendants) {
			used[child.Parent] = used[child.Parent] || used[child.Name]
		}
		count := len(items)
		if items = slices.DeleteFunc(items, func(item Item) bool { return item.remove && used[item.Name] }); len(items) == count {
			return items, nil
		}
	}
}

func idsOf(resources []*models.Resource) (ids []string) {
	for _, resource := range resources {
		ids = append(ids, resource.ID)
	}
	return ids
}

// withoutRefused takes out the items that a refusal names or, if it names none, all that are not deletions.
func withoutRefused(items []Item, refusal *models.Error) []Item {
	var kept []Item
	for i, item := range items {
		at := itemLocation(i)
		if !slices.ContainsFunc(refusal.Faults, func(fault models.Fault) bool { return models.Faults{{Location: at}}.Covers(fault.Location) }) {
			kept = append(kept, item)
		}
	}
	if len(kept) == len(items) {
		kept = slices.DeleteFunc(kept, func(item Item) bool { return !item.remove })
	}
	if len(kept) == len(items) {
		return nil
	}
	return kept
}
