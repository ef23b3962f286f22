package models

import (
	"fmt"
	"time"

	"gorm.io/gorm"

	"github.com/slipway-portal/slipway/models/spec"
)

const msPerHour = float64(time.Hour / time.Millisecond)

// Use is what was used in a time, by whoever is named: a team, a resource, or all that was asked about.
type Use struct {
	Start, End     time.Time
	Team, Resource string
	Kind           spec.Kind
	// Parent is the topmost one.
	Parent, Owner string
	// Hours has unit-hours, under each of MeteredKeys: 2 vCPUs for 3 hours are 6.
	Hours spec.Usage
}

// stretches selects those that lie at least partly in the time that is asked about. The plus keeps the
// database from going by their starts, nearly all of which fit.
func (r Reader) stretches(q UseQuery) *gorm.DB {
	return q.ofResource(q.ofTeam(r.db.Table("stretches"))).Where("until > ? AND +since < ?", q.From.UnixMilli(), q.To.UnixMilli())
}

func (q UseQuery) ofTeam(rows *gorm.DB) *gorm.DB {
	if q.TeamID == "" {
		return rows
	}
	return rows.Where("team_id = ?", q.TeamID)
}

func (q UseQuery) ofResource(stretches *gorm.DB) *gorm.DB {
	if q.Resource == "" {
		return stretches
	}
	return stretches.Where("(stretches.name = ? OR parent = ?)", q.Resource, q.Resource).Where(`resource_id IN (
		SELECT resource_id FROM stretches WHERE name = ? UNION ALL SELECT resource_id FROM stretches WHERE parent = ? AND parent <> '')`, q.Resource, q.Resource)
}

// clipped are the ends of a stretch within the time that is asked about, as SQL.
func (q UseQuery) clipped() (since, until string) {
	return notBefore("since", q.From.UnixMilli()), fmt.Sprintf("(CASE WHEN until > %d THEN %[1]d ELSE until END)", q.To.UnixMilli())
}

func notBefore(column string, ms int64) string {
	return fmt.Sprintf("(CASE WHEN %s < %d THEN %[2]d ELSE %[1]s END)", column, ms)
}

// eachRow scans a query whose columns are those of `first`, and then so many figures.
func eachRow(query *gorm.DB, first []any, count int, do func(figures []float64)) error {
	rows, err := query.Rows()
	if err != nil {
		return err
	}
	defer rows.Close()
	figures := make([]float64, count)
	for i := range figures {
		first = append(first, &figures[i])
	}
	for rows.Next() {
		if err := rows.Scan(first...); err != nil {
			return err
		}
		do(figures)
	}
	return rows.Err()
}

// TotalUse adds up unit-hours.
func TotalUse(uses []Use) spec.Usage {
	total := spec.Usage{}
	for _, key := range MeteredKeys {
		total[key] = 0
		for _, use := range uses {
			total[key] = spec.Rounded(total[key] + use.Hours[key])
		}
	}
	return total
}
