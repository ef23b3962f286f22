package jobs

import (
	"context"
	"errors"
	"time"

	"github.com/slipway-portal/slipway/jobs/mail"
	"github.com/slipway-portal/slipway/models"
)

// A process with no mail server leaves what waits to one that has, or to its own next start.
const unmailedPause = 5 * time.Minute

func (e *Engine) sendMail(ctx context.Context, _ models.ChoreKey) (time.Duration, error) {
	if e.options.Mail != nil {
		if err := e.sendDueMail(ctx); err != nil {
			return 0, err
		}
	}
	switch next, err := e.store.Read(ctx).NextMail(); {
	case err != nil || next == nil:
		return 0, err
	case e.options.Mail == nil:
		return unmailedPause, nil
	default:
		return e.until(*next), nil
	}
}

func (e *Engine) sendDueMail(ctx context.Context) error {
	if err := e.store.Write(ctx, (*models.Tx).BundleNotes); err != nil {
		return err
	}
	for end := e.store.Now().Add(sendingTurn); e.store.Now().Before(end); {
		due, err := e.store.Read(ctx).DueMail()
		if err != nil || due == nil {
			return err
		}
		if err := e.attemptMail(ctx, due); err != nil {
			return err
		}
	}
	return nil
}

func (e *Engine) attemptMail(ctx context.Context, due *models.Mail) error {
	letter, err := e.store.Read(ctx).OpenMail(due)
	if err != nil {
		return err
	} else if letter == nil {
		return e.store.Write(ctx, func(tx *models.Tx) error { return tx.EndMail(due, models.MailDropped) })
	}
	message := e.options.Mail.Compose(letter)
	due.Recipient, due.Subject = message.To, message.Subject
	failure, failed := errors.AsType[*mail.Error](e.options.Mail.Send(ctx, message))
	switch {
	case !failed:
		failure = new(mail.Error)
	case ctx.Err() != nil:
		return ctx.Err()
	case failure.Text != due.Problem:
		e.options.Log.Warn("a mail was not sent; /admin/mail tells more", "user", letter.To.Name, "error", failure)
	}
	return e.store.Write(context.WithoutCancel(ctx), func(tx *models.Tx) error { return tx.RecordMail(due, failure.Text, failure.Final) })
}

// watchStuck tells admins of each new cause of stuck work. It ends when no request is under way.
func (e *Engine) watchStuck(ctx context.Context, _ models.ChoreKey) (time.Duration, error) {
	if e.options.Mail == nil {
		return 0, nil
	}
	db := e.store.Read(ctx)
	trouble, err := db.Trouble(e.options.Monitor)
	if err != nil || trouble.Unfinished == 0 {
		return 0, err
	}
	for _, cause := range trouble.Causes {
		if cause.Stuck == 0 {
			continue
		}
		if err := db.DescribeStalls(cause.Stalls[:1]); err != nil {
			return 0, err
		}
		if err := e.store.Write(ctx, func(tx *models.Tx) error { return tx.TellOfCause(cause) }); err != nil {
			return 0, err
		}
	}
	return models.StuckInterval, nil
}
