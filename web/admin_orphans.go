package web

import (
	"net/http"

	"github.com/slipway-portal/slipway/models"
)

func (*site) orphans(v *visit) error {
	page, err := v.db.Orphans(v.actor, v.paging())
	if err != nil {
		return err
	}
	return v.show(http.StatusOK, "Orphans", orphansPage(v.frame, page, v.Query("done") == "sweep"))
}

func (s *site) controlOrphans(v *visit) error {
	f, err := v.posted()
	if err != nil {
		return err
	}
	switch f.Get("intent") {
	case "sweep":
		if err := s.Store.Write(v.ctx, func(tx *models.Tx) error { return tx.SweepNow(v.actor) }); err != nil {
			return err
		}
		return v.redirect(withQuery(orphansRoute, "done", "sweep"))
	case "remove":
		return s.removeOrphans(v, f)
	default:
		return errNoIntent
	}
}

// removeOrphans takes those that are ticked, or else all that were on the page.
func (s *site) removeOrphans(v *visit, f *form) error {
	ids := f.ids("orphan")
	if len(ids) == 0 {
		ids = f.ids("shown")
	}
	orphans, err := v.db.OrphansByID(ids)
	if err != nil {
		return err
	}
	if len(orphans) > 0 && f.Get("confirmed") == "" {
		question := "Delete " + counted(len(orphans), "orphan") + "?"
		return v.show(http.StatusOK, question, removeOrphansPage(question, orphans))
	}
	if err := s.Store.Write(v.ctx, func(tx *models.Tx) error {
		for _, orphan := range orphans {
			if _, err := tx.RemoveOrphan(v.actor, orphan.ID); err != nil && models.CodeOf(err) != models.CodeNotFound {
				return err
			}
		}
		return nil
	}); err != nil {
		return err
	}
	return v.redirect(orphansRoute)
}
