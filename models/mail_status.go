package models

// MailStatus tells an admin whether mail gets out.
type MailStatus struct {
	// Failing is the mail that was tried last, if that failed.
	Failing *Mail
	// Waiting counts the mails that are pending.
	Waiting int64
}

// MailStatus is that of all processes. The caller authorizes.
func (r Reader) MailStatus() (status MailStatus, err error) {
	last, err := maybe[Mail](r.db.Where("tried_at IS NOT NULL").Order("tried_at DESC, id DESC"))
	if err != nil {
		return status, err
	}
	if last != nil && last.Problem != "" {
		status.Failing = last
	}
	err = r.db.Model(&Mail{}).Where("due_at IS NOT NULL").Count(&status.Waiting).Error
	return status, err
}

// Mails lists the log, newest first. Only admins may.
func (r Reader) Mails(actor Actor, paging Paging) (Page[*Mail], error) {
	if err := actor.MustBeAdmin(); err != nil {
		return Page[*Mail]{}, err
	}
	return paged(r.db.Where("state <> ?", MailDropped), paging, "id", true, func(m *Mail) string { return m.ID })
}

// TestMail has a mail sent to the admin who asks. It is tried once.
func (tx *Tx) TestMail(actor Actor) (*Mail, error) {
	if err := actor.MustBeAdmin(); err != nil {
		return nil, err
	}
	if !tx.store.Mailing() {
		return nil, Errorf(CodeConflict, "The portal has no mail server. Start it with --smtp-server and --mail-from.")
	}
	user, err := one[User](tx.reachable().Where("id = ?", actor.ID), Errorf(CodeConflict, "You have no e-mail address. Set one under Account first."))
	if err != nil {
		return nil, err
	}
	tx.WantChore(ChoreKey{Task: TaskMail}, tx.Now)
	return tx.addMail(user.ID, TopicTest)
}
