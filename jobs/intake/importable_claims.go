package intake

import (
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// claims tells which of the holdings are spoken for, by cloud ID.
type claims struct {
	// taken is managed by any team, or has been deleted since it was read.
	taken map[string]bool
	// team has the resources that this team's specs may name.
	team map[string]*models.Resource
}

func (in *Intake) loadClaims(db models.Reader, teamID string, held []infra.Held) (claims, error) {
	c := claims{map[string]bool{}, map[string]*models.Resource{}}
	var cloudIDs, rowIDs, resourceIDs []string
	byRow, byResource := map[string]string{}, map[string]string{}
	for _, h := range held {
		cloudIDs = append(cloudIDs, h.ID)
		if id, ours := infra.MarkedRow(in.store.Installation(), h.Marker); ours {
			rowIDs, byRow[id] = append(rowIDs, id), h.ID
		}
	}
	// What is being made has its marker before its row has its ID.
	marked, err := db.ObjectsByID(rowIDs)
	if err != nil {
		return c, err
	}
	for _, row := range marked {
		c.taken[byRow[row.ID]] = row.State != models.ObjectGone
	}
	rows, err := db.ObjectsByCloudID(cloudIDs)
	if err != nil {
		return c, err
	}
	common := map[string]bool{}
	for _, row := range rows {
		_, borrowed := row.Params.(*infra.BorrowedNetwork)
		switch _, attachment := row.Params.(*infra.Attachment); {
		case attachment: // it has its volume's ID
			continue
		case row.State == models.ObjectGone:
			c.taken[row.CloudID] = c.taken[row.CloudID] || row.Fate == "" && !borrowed
			continue
		case borrowed || row.Shared:
			common[row.ResourceID] = true
		default:
			c.taken[row.CloudID] = true
		}
		if row.TeamID == teamID && spec.New(spec.Kind(row.Key())) != nil {
			resourceIDs, byResource[row.ResourceID] = append(resourceIDs, row.ResourceID), row.CloudID
		}
	}
	resources, err := db.ResourcesByID(resourceIDs)
	if err != nil {
		return c, err
	}
	importers, err := db.ResourcesImporting(cloudIDs)
	for _, resource := range importers {
		if resource.Importing() && !common[resource.ID] {
			resources, byResource[resource.ID] = append(resources, resource), resource.Import
		}
	}
	for _, resource := range resources {
		id := byResource[resource.ID]
		if c.taken[id] = true; resource.TeamID == teamID && !resource.Doomed {
			c.team[id] = resource
		}
	}
	return c, err
}
