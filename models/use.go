package models

import (
	"errors"
	"fmt"
	"sort"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/slipway-portal/slipway/models/spec"
)

const (
	msPerHour = float64(time.Hour / time.Millisecond)
	// Every time zone's hours begin on a quarter of an hour of UTC.
	msPerSlot = int64(15 * time.Minute / time.Millisecond)
)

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

func (r Reader) stretches(q UseQuery) *gorm.DB {
	query := r.db.Table("stretches").Where("until > ? AND since < ?", q.From.UnixMilli(), q.To.UnixMilli())
	if q.TeamID != "" {
		query = query.Where("team_id = ?", q.TeamID)
	}
	if q.Resource != "" {
		query = query.Where("(stretches.name = ? OR parent = ?)", q.Resource, q.Resource).Where(`resource_id IN (
			SELECT resource_id FROM stretches WHERE name = ? UNION ALL SELECT resource_id FROM stretches WHERE parent = ? AND parent <> '')`, q.Resource, q.Resource)
	}
	return query
}

// clipped are the ends of a stretch within the time that is asked about, as SQL.
func (q UseQuery) clipped() (since, until string) {
	return fmt.Sprintf("(CASE WHEN since < %d THEN %[1]d ELSE since END)", q.From.UnixMilli()),
		fmt.Sprintf("(CASE WHEN until > %d THEN %[1]d ELSE until END)", q.To.UnixMilli())
}

// sums adds up each amount times a factor, as SQL.
func sums(factor string) string {
	columns := make([]string, len(MeteredKeys))
	for i, key := range MeteredKeys {
		columns[i] = "sum(" + key + " * " + factor + ")"
	}
	return strings.Join(columns, ", ")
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

// UseOverTime returns each period's use. The database adds up, for each quarter of an hour, what
// began and what ended in it, so what is read grows with the time and not with the resources.
func (r Reader) UseOverTime(q UseQuery) ([]Use, error) {
	periods, keys := q.periods(), len(MeteredKeys)
	// rises has what each period adds to the level that the next begins with.
	rises := make([]spec.Usage, len(periods))
	for i := range rises {
		rises[i] = spec.Usage{}
	}
	add := func(query *gorm.DB, at string, sign float64) error {
		var slot int64
		query = query.Select(fmt.Sprintf("%s / %d AS slot, %s, %s", at, msPerSlot, sums("1"), sums(fmt.Sprintf("(%s %% %d)", at, msPerSlot))))
		return eachRow(query.Group("slot"), []any{&slot}, 2*keys, func(figures []float64) {
			i := sort.Search(len(periods), func(i int) bool { return periods[i].End.UnixMilli() > slot*msPerSlot })
			for k, key := range MeteredKeys {
				rises[i][key] += sign * figures[k]
				periods[i].Hours[key] += sign * (figures[k]*float64(periods[i].End.UnixMilli()-slot*msPerSlot) - figures[keys+k])
			}
		})
	}
	since, _ := q.clipped()
	err := errors.Join(add(r.stretches(q), since, 1), add(r.stretches(q).Where("until < ?", q.To.UnixMilli()), "until", -1))
	level := spec.Usage{}
	for i, period := range periods {
		for _, key := range MeteredKeys {
			period.Hours[key] = spec.Rounded((period.Hours[key] + level[key]*float64(period.End.Sub(period.Start).Milliseconds())) / msPerHour)
			level[key] += rises[i][key]
		}
	}
	return periods, err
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
