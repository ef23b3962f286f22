package web

import (
	"cmp"
	"fmt"
	"net/http"
	"time"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/web/auditfile"
)

type auditView struct {
	source  string
	filters filters
	narrow  bool
	entries models.Page[models.AuditEntry]
	kept    time.Duration
}

var auditFilters = []string{"q", "actor", "type", "team", "address", "from", "to"}

func (f filters) audit() models.AuditFilter {
	return models.AuditFilter{
		Query: f.Get("q"), Actor: f.Get("actor"), Type: f.Get("type"), Team: f.Get("team"), Address: f.Get("address"), From: f.Get("from"), To: f.Get("to"),
	}
}

func (s *site) audit(v *visit) (err error) {
	f := v.filters()
	view := auditView{source: v.source, filters: f, narrow: f.audit() != models.AuditFilter{}, kept: s.Monitor.KeepHistory}
	view.entries, err = v.db.Audit(v.actor, f.audit(), v.paging())
	if err != nil && (!f.refuse(err) || f.faulty("cursor")) {
		return err
	}
	return v.show(f.status(), "Audit", auditPage(view))
}

func (s *site) exportAudit(v *visit) error {
	export, err := auditfile.Begin(v.ctx, s.Store, v.actor, v.filters().audit(), cmp.Or(v.Query("format"), "csv"))
	if err != nil {
		return err
	}
	v.Status(http.StatusOK)
	export.Serve(v.Writer)
	return nil
}

func (v auditView) lead() string {
	const lead = "Who did what, when and from where, newest first. Events are kept for "
	if v.kept == 0 {
		return lead + "ever, unless the portal is given --keep-history."
	}
	return fmt.Sprint(lead, counted(int(v.kept/(24*time.Hour)), "day"), ".")
}
