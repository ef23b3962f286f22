package intake

import (
	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models"
)

// claim is a name that an entry wants for itself.
type claim struct {
	kinds.Claim
	entry *entry
}

// claims returns what the entries want, and the IDs of those that they may take it from.
func (p *planner) claims() (wanted []claim, ids []string) {
	for _, e := range p.entries {
		if e.stored == nil && e.resource.Spec == nil || kinds.Of(e.kind()).Claims == nil {
			continue
		}
		if ids = append(ids, e.id); e.resource.Spec == nil {
			continue
		}
		for _, c := range kinds.Of(e.kind()).Claims(e.resource) {
			wanted = append(wanted, claim{c, e})
		}
	}
	return wanted, ids
}

// checkClaims refuses a name that another resource has. One order may move a name from one to another.
func (p *planner) checkClaims() error {
	wanted, _ := p.claims()
	var names []string
	for _, c := range wanted {
		names = append(names, c.Name)
	}
	claimants, err := p.db.Claimants(names)
	holders := map[string]string{}
	for _, holder := range claimants {
		if e := p.byName[holder.Resource]; holder.TeamID != p.team.ID {
			holders[holder.Name] = "another team"
		} else if e == nil {
			holders[holder.Name] = holder.Resource + ": apply that without it, in this request or in one that has succeeded"
		}
	}
	for _, c := range wanted {
		if holder, held := holders[c.Name]; held {
			p.refuseClaim(c, holder)
		} else {
			holders[c.Name] = c.entry.Name + ", in this request"
		}
	}
	return err
}

func (p *planner) storeClaims(tx *models.Tx) error {
	wanted, ids := p.claims()
	var rows []models.Claim
	for _, c := range wanted {
		rows = append(rows, models.Claim{Name: c.Name, ResourceID: c.entry.id})
	}
	taken, err := tx.AddClaims(rows, ids)
	if err != nil {
		return err
	}
	for _, c := range wanted {
		if c.Name == taken {
			p.refuseClaim(c, "another team")
		}
	}
	return p.faults.Err()
}

func (p *planner) refuseClaim(c claim, holder string) {
	p.faults.Add(c.entry.location("spec."+c.Field), "the %s already belongs to %s", c.Name, holder)
}

// ReleaseDropped frees the names that a resource has been built without. Until then the cloud may
// still have them, and a rollback would want them back.
func ReleaseDropped(tx *models.Tx, resource *models.Resource) error {
	claims := kinds.Of(resource.Kind).Claims
	if claims == nil {
		return nil
	}
	var kept []string
	for _, c := range claims(kinds.Resource{Name: resource.Name, Spec: resource.Spec, Cloud: &models.Cloud{Name: resource.Cloud}}) {
		kept = append(kept, c.Name)
	}
	return tx.ReleaseClaims(resource, kept...)
}
