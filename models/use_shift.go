package models

import (
	"fmt"
	"strings"

	"gorm.io/gorm"

	"github.com/slipway-portal/slipway/models/spec"
)

// The table of shifts has a row for each of these. Every time zone's hours begin with one.
const msPerQuarter = 15 * 60 * 1000

// eachKey repeats a piece of SQL for each of MeteredKeys, which takes the place of "#".
func eachKey(piece, between string) string {
	pieces := make([]string, len(MeteredKeys))
	for i, key := range MeteredKeys {
		pieces[i] = strings.ReplaceAll(piece, "#", key)
	}
	return strings.Join(pieces, between)
}

// shifts selects all the changes of use before q.To, in the columns of that table. Earlier ones come as
// if at q.From. Only the quarters that an end of the time cuts are read from the stretches, so what is
// read grows with the time and not with the resources.
func (r Reader) shifts(q UseQuery) *gorm.DB {
	from, to := q.From.UnixMilli(), q.To.UnixMilli()
	var parts []any
	cut := [][2]int64{{0, to}}
	if q.Resource == "" {
		first, last := from-from%msPerQuarter, to-to%msPerQuarter
		whole := min(last, (from+msPerQuarter-1)/msPerQuarter*msPerQuarter)
		cut = [][2]int64{{first, whole}, {last, to}}
		parts = append(parts,
			q.ofTeam(r.db.Table("shifts")).Where("moment < ?", first).Group("team_id").
				Select(fmt.Sprintf("team_id, %d AS moment, %s", from, eachKey("sum(#) AS #, 0 AS #_late", ", "))),
			q.ofTeam(r.db.Table("shifts")).Where("moment >= ? AND moment < ?", whole, last).Select("team_id, moment, "+eachKey("#, #_late", ", ")))
	}
	for _, end := range []struct{ column, sign, index string }{{"since", "", "stretches_by_start"}, {"until", "-", "stretches_by_end"}} {
		for _, between := range cut {
			stretches, column := q.ofResource(q.ofTeam(r.db.Table("stretches"))), "+"+end.column
			if q.Resource == "" {
				stretches, column = r.via(stretches, "stretches", end.index), end.column
			}
			parts = append(parts, stretches.Where(column+" >= ? AND "+column+" < ?", between[0], between[1]).
				Select(fmt.Sprintf("team_id, %s AS moment, %s", notBefore(end.column, from), eachKey(end.sign+"# AS #, 0 AS #_late", ", "))))
		}
	}
	return r.db.Table("(?"+strings.Repeat(" UNION ALL ?", len(parts)-1)+") AS shifts", parts...)
}

// untilEnd is the unit-milliseconds that a shift of the key "#" has come to by q.To, as SQL.
func (q UseQuery) untilEnd() string {
	return fmt.Sprintf("(# * (%d - moment) - #_late)", q.To.UnixMilli())
}

// UseOverTime returns each period's use.
func (r Reader) UseOverTime(q UseQuery) ([]Use, error) {
	periods, keys := q.periods(), len(MeteredKeys)
	// rises has what each period adds to the level that the next begins with.
	rises := make([]spec.Usage, len(periods))
	var i int
	query := r.shifts(q).Select(fmt.Sprintf("%s AS period, %s, %s", periodOf(periods, 0), eachKey("sum(#)", ", "), eachKey("sum"+q.untilEnd(), ", ")))
	err := eachRow(query.Group("period"), []any{&i}, 2*keys, func(figures []float64) {
		rises[i] = spec.Usage{}
		for k, key := range MeteredKeys {
			rises[i][key], periods[i].Hours[key] = figures[k], figures[keys+k]-figures[k]*float64(q.To.Sub(periods[i].End).Milliseconds())
		}
	})
	level := spec.Usage{}
	for i, period := range periods {
		for _, key := range MeteredKeys {
			period.Hours[key] = spec.Rounded((period.Hours[key] + level[key]*float64(period.End.Sub(period.Start).Milliseconds())) / msPerHour)
			level[key] += rises[i][key]
		}
	}
	return periods, err
}

// periodOf is a binary search for the period that a shift is in, as SQL. The first has the number `first`.
func periodOf(periods []Use, first int) string {
	half := len(periods) / 2
	if half == 0 {
		return fmt.Sprintf("(%d)", first)
	}
	return fmt.Sprintf("CASE WHEN moment < %d THEN %s ELSE %s END",
		periods[half].Start.UnixMilli(), periodOf(periods[:half], first), periodOf(periods[half:], first+half))
}
