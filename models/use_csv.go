package models

import (
	"encoding/csv"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/slipway-portal/slipway/models/spec"
)

// UseFile is a report of use as CSV.
type UseFile struct {
	Query  UseQuery
	By     UseSplit
	Prices spec.Prices
}

// Serve answers with the file. If that fails it breaks the connection, so that a part does not pass for the whole.
func (f UseFile) Serve(w http.ResponseWriter, db Reader, team string) error {
	w.Header().Set("Content-Type", "text/csv; charset=utf-8")
	w.Header().Set("Content-Disposition", fmt.Sprintf(`attachment; filename="usage-%s-%s-by-%s.csv"`, team, f.Query.From.Format(time.DateOnly), f.By))
	err := f.Write(w, db)
	if err != nil {
		_ = http.NewResponseController(w).SetWriteDeadline(time.Unix(1, 0))
	}
	return err
}

// Write writes all of it, reading a page at a time.
func (f UseFile) Write(w io.Writer, db Reader) error {
	out := csv.NewWriter(w)
	header := f.lead("start", "end", "team", "resource", "kind", "parent", "owner")
	for _, key := range MeteredKeys {
		header = append(header, key+"_hours")
	}
	if f.Prices.Set() {
		header = append(header, "cost", "currency")
	}
	records := [][]string{header}
	for paging := (Paging{Limit: MaxLimit}); ; records = nil {
		page, err := db.Uses(f.Query, f.By, paging)
		if err != nil {
			return err
		}
		for _, use := range page.Items {
			records = append(records, f.record(use))
		}
		if err := out.WriteAll(records); err != nil || page.Next == "" {
			return err
		}
		paging.Cursor = page.Next
	}
}

// lead keeps those of the first columns that the split has.
func (f UseFile) lead(cells ...string) []string {
	switch f.By {
	case UseByTime:
		return cells[:2]
	case UseByTeam:
		return cells[:3]
	default:
		return cells
	}
}

func (f UseFile) record(use Use) []string {
	figure := func(amount float64) string { return strconv.FormatFloat(amount, 'f', -1, 64) }
	record := f.lead(use.Start.Format(time.RFC3339), use.End.Format(time.RFC3339), use.Team, use.Resource, string(use.Kind), use.Parent, InertCell(use.Owner))
	for _, key := range MeteredKeys {
		record = append(record, figure(use.Hours[key]))
	}
	if f.Prices.Set() {
		record = append(record, figure(f.Prices.Of(use.Hours)), InertCell(f.Prices.Currency))
	}
	return record
}

// InertCell keeps a spreadsheet from running text as a formula.
func InertCell(text string) string {
	if strings.IndexAny(strings.TrimLeft(text, " "), "=+-@\t\r\n") == 0 {
		return "'" + text
	}
	return text
}
