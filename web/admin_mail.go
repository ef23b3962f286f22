package web

import "github.com/slipway-portal/slipway/models"

type mailLogView struct {
	source, server string
	status         models.MailStatus
	mails          models.Page[*models.Mail]
	test           *form
}

func (s *site) mailLog(v *visit) error { return s.showMailLog(v, newForm(nil)) }

func (s *site) testMail(v *visit) error {
	f := newForm(nil)
	err := s.Store.Write(v.ctx, func(tx *models.Tx) error {
		_, err := tx.TestMail(v.actor)
		return err
	})
	if f.refuse(err) {
		return s.showMailLog(v, f)
	} else if err != nil {
		return err
	}
	return v.redirect(mailLogRoute)
}

func (s *site) showMailLog(v *visit, test *form) (err error) {
	view := mailLogView{source: v.source, server: s.Monitor.MailServer, test: test}
	if view.status, err = v.db.MailStatus(); err != nil {
		return err
	}
	if view.mails, err = v.db.Mails(v.actor, v.paging()); err != nil {
		return err
	}
	return v.show(test.status(), "Mail", mailLogPage(view))
}
