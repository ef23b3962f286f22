package intake

import "github.com/slipway-portal/slipway/models"

// checkImports holds each entry's Import against the rules that need no cloud. Whether the object
// exists, and is as its spec says, is found when it is adopted.
func (p *planner) checkImports() error {
	var ids []string
	claimed := map[string]*entry{}
	for _, e := range p.entries {
		switch {
		case e.deleting || e.stored != nil && e.Import == e.stored.Import:
		case e.Import == "":
			if e.stored != nil {
				e.Import = e.stored.Import // a later spec need not say where it came from
			}
		case !p.actor.Admin:
			return models.Errorf(models.CodeForbidden, "Only an admin of the portal may import, since all teams share its project.")
		case e.stored != nil && !e.stored.Importing():
			p.faults.Add(e.location("import"), "the team already has a resource named %s: choose another name", e.Name)
		case claimed[e.Import] != nil:
			p.faults.Add(e.location("import"), "is also imported as %s", claimed[e.Import].Name)
		default:
			ids, claimed[e.Import] = append(ids, e.Import), e
		}
	}
	rows, err := p.db.ObjectsByCloudID(ids)
	for _, row := range rows {
		// An attachment has its volume's ID, and a borrowed network is nobody's.
		if e := claimed[row.CloudID]; row.State != models.ObjectGone && e.Spec != nil && string(row.Type) == string(e.kind()) {
			p.faults.Add(e.location("import"), "is already %s, which Slipway manages", row.Title())
		}
	}
	return err
}
