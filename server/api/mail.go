package api

import (
	"context"
	"net/http"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake/datafile"
	"github.com/slipway-portal/slipway/models"
)

func (a *api) mailRoutes() {
	const choice = "/admin/users/{user}/mail"
	admins := gate{admin: true}
	register(a, route{
		id: "get-mail", summary: "Read whether mail gets out, and the latest mails",
		method: http.MethodGet, path: "/admin/mail", gate: admins,
	}, a.getMail)
	register(a, route{
		id: "test-mail", summary: "Send yourself a mail",
		method: http.MethodPost, path: "/admin/mail/test", gate: admins, status: http.StatusAccepted,
	}, a.testMail)
	register(a, route{
		id: "get-mail-choice", summary: "Read a person's e-mail address, and what they are told",
		method: http.MethodGet, path: choice, gate: admins,
	}, a.getMailChoice)
	register(a, route{
		id: "change-mail-choice", summary: "Change a person's e-mail address, or what they are told",
		method: http.MethodPatch, path: choice, gate: admins, body: models.MailChoice{},
	}, a.changeMailChoice)
}

type mailLogView struct {
	Server  *string    `json:"server" doc:"Null if there is none"`
	Problem *string    `json:"problem" doc:"Why the last attempt failed"`
	Waiting int64      `json:"waiting"`
	Items   []mailView `json:"items" doc:"Those of the last 14 days, newest first"`
	Next    *string    `json:"next" doc:"The cursor of the next page; null on the last"`
}

type mailView struct {
	ID          string               `json:"id" doc:"The start of its Message-ID"`
	Topic       models.Topic         `json:"topic"`
	State       models.DeliveryState `json:"state" enum:"pending,succeeded,failed"`
	To          *string              `json:"to" doc:"Null until it has been tried, as is its subject"`
	Subject     *string              `json:"subject"`
	Attempts    int                  `json:"attempts"`
	Problem     *string              `json:"problem"`
	CreatedAt   time.Time            `json:"created_at"`
	NextAttempt *time.Time           `json:"next_attempt"`
}

func viewMail(m *models.Mail) mailView {
	return mailView{m.ID, m.Topic, m.State, orNull(m.Recipient), orNull(m.Subject), m.Attempts, orNull(m.Problem), m.CreatedAt.UTC(), inUTC(m.DueAt)}
}

func (a *api) getMail(ctx context.Context, c *call, in *Paging) (*answer[mailLogView], error) {
	db := a.Store.Read(ctx)
	status, err := db.MailStatus()
	if err != nil {
		return nil, err
	}
	page, err := db.Mails(c.actor, models.Paging(*in))
	view := mailLogView{Server: orNull(a.Monitor.MailServer), Waiting: status.Waiting, Items: viewsOf(page.Items, viewMail), Next: orNull(page.Next)}
	if status.Failing != nil {
		view.Problem = &status.Failing.Problem
	}
	return &answer[mailLogView]{view}, err
}

func (a *api) testMail(ctx context.Context, c *call, _ *struct{}) (*answer[mailView], error) {
	view, err := once(ctx, a.Store, c, func(tx *models.Tx) (mailView, error) {
		mail, err := tx.TestMail(c.actor)
		if err != nil {
			return mailView{}, err
		}
		return viewMail(mail), nil
	})
	return &answer[mailView]{view}, err
}

func (a *api) getMailChoice(ctx context.Context, _ *call, in *userPath) (*answer[models.MailChoice], error) {
	db := a.Store.Read(ctx)
	user, err := db.User(in.User)
	if err != nil {
		return nil, err
	}
	choice, err := db.MailChoice(user)
	return &answer[models.MailChoice]{choice}, err
}

func (a *api) changeMailChoice(ctx context.Context, c *call, in *userPath) (*answer[models.MailChoice], error) {
	var change models.MailChoice
	if err := datafile.Decode(c.body, &change); err != nil {
		return nil, err
	}
	choice, err := once(ctx, a.Store, c, func(tx *models.Tx) (models.MailChoice, error) { return tx.ChooseMail(c.actor, in.User, change) })
	return &answer[models.MailChoice]{choice}, err
}
