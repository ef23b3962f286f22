// Package auditfile writes the audit log as a download, for the page and the API alike.
package auditfile

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/slipway-portal/slipway/models"
)

// Types has the media type of each format.
var Types = map[string]string{"csv": "text/csv", "jsonl": "application/x-ndjson"}

// AuditEntry is an event as admins get it.
type AuditEntry struct {
	Seq      int64     `json:"seq"`
	Time     time.Time `json:"time"`
	Type     string    `json:"type"`
	Team     *string   `json:"team"`
	Actor    string    `json:"actor"`
	Address  *string   `json:"address" doc:"The IP address that the actor acted from; null for Slipway's own work and the operator's commands"`
	Request  *string   `json:"request"`
	Resource *string   `json:"resource"`
	State    *string   `json:"state"`
	Message  string    `json:"message"`
}

// View returns what marshals to an entry's JSON.
func View(e models.AuditEntry) AuditEntry {
	orNull := func(text string) *string {
		if text == "" {
			return nil
		}
		return &text
	}
	return AuditEntry{e.Seq, e.Time.UTC(), e.Type, orNull(e.Team), e.Actor, orNull(e.Address), orNull(e.RequestID), orNull(e.Resource), orNull(e.State), e.Message}
}

// Export is a download that has been allowed and recorded.
type Export struct {
	format string
	first  models.Page[models.AuditEntry]
	next   func(cursor string) (models.Page[models.AuditEntry], error)
}

// Begin refuses what is wrong while that can still be said, and records the export in the log itself.
func Begin(ctx context.Context, store *models.Store, actor models.Actor, filter models.AuditFilter, format string) (export *Export, err error) {
	if Types[format] == "" {
		return nil, models.Invalid("format", "must be csv or jsonl")
	}
	export = &Export{format: format, next: func(cursor string) (models.Page[models.AuditEntry], error) {
		return store.Read(ctx).Audit(actor, filter, models.Paging{Limit: models.MaxLimit, Cursor: cursor})
	}}
	if export.first, err = export.next(""); err != nil {
		return nil, err
	}
	return export, store.Write(ctx, func(tx *models.Tx) error {
		tx.Emit(models.Event{Type: "audit.exported", Actor: actor.Name, Message: "Exported the audit log as " + format})
		return nil
	})
}

// Serve writes all that the filter selects, newest first, a page at a time. If it cannot finish it
// breaks the connection, so that a part is not taken for the whole.
func (e *Export) Serve(w http.ResponseWriter) {
	w.Header().Set("Content-Type", Types[e.format]+"; charset=utf-8")
	w.Header().Set("Content-Disposition", `attachment; filename="slipway-audit.`+e.format+`"`)
	if e.write(w) != nil {
		_ = http.NewResponseController(w).SetWriteDeadline(time.Unix(1, 0)) // not every connection has deadlines
	}
}

func (e *Export) write(w io.Writer) (err error) {
	write := writeLines
	if e.format == "csv" {
		write = writeRows
		_, err = io.WriteString(w, "seq,time,type,team,actor,address,request,resource,state,message\n")
	}
	for page := e.first; err == nil; page, err = e.next(page.Next) {
		if err := write(w, page.Items); err != nil || page.Next == "" {
			return err
		}
	}
	return err
}

func writeLines(w io.Writer, entries []models.AuditEntry) error {
	lines := json.NewEncoder(w)
	for _, entry := range entries {
		if err := lines.Encode(View(entry)); err != nil {
			return err
		}
	}
	return nil
}

func writeRows(w io.Writer, entries []models.AuditEntry) error {
	rows := make([][]string, len(entries))
	for i, e := range entries {
		rows[i] = []string{
			strconv.FormatInt(e.Seq, 10), e.Time.UTC().Format(time.RFC3339Nano), e.Type, e.Team, e.Actor, e.Address, e.RequestID, e.Resource, e.State, e.Message,
		}
		for j, cell := range rows[i] {
			rows[i][j] = models.InertCell(cell)
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}
