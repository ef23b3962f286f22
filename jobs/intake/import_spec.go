package intake

import (
	"context"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/models"
)

func (item Item) lacksSpec() bool { return item.Import != "" && (item.Spec == nil || item.SpecOmitted) }

// supplySpecs gives each import that has no spec the one that the holdings suggest.
func (in *Intake) supplySpecs(ctx context.Context, actor models.Actor, team *models.Team, order *Order) error {
	if order.Action != "" && order.Action != models.ActionApply || len(order.Items) > MaxItems || !slices.ContainsFunc(order.Items, Item.lacksSpec) {
		return nil
	}
	if !actor.Admin {
		return errOnlyAdminsImport
	}
	order.Items = slices.Clone(order.Items)
	var names []string
	for i := range order.Items {
		item := &order.Items[i]
		item.Name, item.Import = strings.TrimSpace(item.Name), strings.TrimSpace(item.Import)
		names = append(names, item.Name)
	}
	db := in.store.Read(ctx)
	found, err := in.translate(db, team, order.Items)
	if err != nil {
		return err
	}
	stored, err := db.ResourcesNamed(team.ID, names)
	if err != nil {
		return err
	}
	for i := range order.Items {
		item := &order.Items[i]
		same := slices.IndexFunc(stored, func(r *models.Resource) bool { return r.Name == item.Name && r.Import == item.Import })
		switch {
		case !item.lacksSpec():
		case item.Identity != "" && same < 0:
			order.Faults.Add(itemLocation(i)+".spec", "is required, with the kind, to import from an identity's project")
		case same >= 0:
			item.Spec = stored[same].Spec // so that the same file again changes nothing
		default:
			if why := item.take(found.Find(item.Import), order.Items); why != "" {
				order.Faults.Add(itemLocation(i)+".import", "%s", why)
			}
		}
	}
	if err := in.refreshHoldings(ctx, found.Holdings, HoldingsAge); err != nil {
		return err
	}
	return order.Faults.Err()
}

// take gives the item a candidate's spec, or says why it cannot.
func (item *Item) take(c *Candidate, ordered []Item) string {
	switch {
	case c == nil:
		return "has no spec, and is not among what the project was last seen to hold and Slipway does not manage: " +
			"give its kind and spec or, if it is new, try again in a minute"
	case c.Obstacle != "":
		return "cannot be imported: " + c.Obstacle
	case item.Spec != nil && item.Spec.Kind() != c.Kind:
		return "is " + c.Kind.WithArticle() + ", not " + item.Spec.Kind().WithArticle()
	}
	for _, need := range c.Needs {
		if !slices.ContainsFunc(ordered, func(other Item) bool { return other.Import == need.Import }) {
			return "needs the " + noun(need.Kind) + " " + need.Name + " (" + need.Import + "): import that too, in this request or before"
		}
	}
	item.Spec, item.Cloud, item.Region = c.Spec, c.Cloud, c.Region
	return ""
}
