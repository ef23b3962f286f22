package intake

import (
	"context"
	"errors"
	"reflect"
	"time"

	"github.com/slipway-portal/slipway/models"
)

// While a request waits, its quota is read again after a tenth of the time that it has waited, within these bounds.
const soonestLook, latestLook = 3 * time.Second, time.Minute

// MoveLine admits, in their order, the requests for which there is quota by now. It returns how soon to
// look again, or 0 if nobody waits.
func (in *Intake) MoveLine(ctx context.Context) (pause time.Duration, err error) {
	var fitting []*models.Ticket
	ctx = context.WithoutCancel(ctx)
	if err := in.store.Write(ctx, func(tx *models.Tx) (err error) {
		fitting, pause, err = in.reviewLine(tx)
		return err
	}); err != nil {
		return 0, err
	}
	// One that cannot be planned, as when its order's key is missing, keeps no other waiting.
	for _, ticket := range fitting {
		err = errors.Join(err, in.store.WriteTeam(ctx, ticket.TeamID, func(tx *models.Tx) error { return in.admitFromLine(ctx, tx, ticket.RequestID) }))
	}
	return pause, err
}

// reviewLine brings each ticket up to date, and returns those that seem to fit. Only their own plans can tell for sure.
func (in *Intake) reviewLine(tx *models.Tx) (fitting []*models.Ticket, pause time.Duration, err error) {
	if err := tx.LockQuota(); err != nil {
		return nil, 0, err
	}
	line, err := tx.Line()
	if err != nil || len(line) == 0 {
		return nil, 0, err
	}
	stock, err := takeStock(tx.Reader, in.options.Policy, map[models.QuotaKey]int{})
	if err != nil {
		return nil, 0, err
	}
	pause = latestLook
	told := map[string]bool{}
	for _, ticket := range line {
		short, err := stock.shortages(ticket.Demands)
		if err != nil {
			return nil, 0, err
		}
		look := min(max(tx.Now.Sub(ticket.Since)/10, soonestLook), latestLook)
		if pause = min(pause, look); len(short) == 0 {
			fitting = append(fitting, ticket)
			for _, demand := range ticket.Demands {
				stock.reserved[demand.QuotaKey] += demand.Reserves
			}
			continue
		}
		was := *ticket
		short.note(ticket, tx.Now)
		short.wantReadings(tx, stock.clouds, look)
		for _, claim := range ticket.Claims {
			if ticket.KeepsUntil.After(tx.Now) {
				stock.ahead[claim.QuotaKey] += claim.Needs
			}
		}
		if reflect.DeepEqual(&was, ticket) {
			continue
		}
		if err := tx.SaveTicket(ticket); err != nil {
			return nil, 0, err
		}
		if was.Detail != ticket.Detail && !told[ticket.TeamID] { // one is enough for the team's open pages
			told[ticket.TeamID] = true
			tx.Emit(models.Event{Type: models.EventObjectChanged, TeamID: ticket.TeamID, RequestID: ticket.RequestID, State: string(models.RequestQueued), Message: ticket.Detail})
		}
	}
	return fitting, pause, nil
}

// admitFromLine tries again to admit a request in the line. One that would be refused by now fails.
func (in *Intake) admitFromLine(ctx context.Context, tx *models.Tx, requestID string) error {
	request, err := tx.Request(models.System, requestID, models.Viewer)
	if err != nil || !request.Awaiting() || request.Held != models.ReasonQuota {
		return err
	}
	// A refusal can come after the first write: another team may claim a name at that moment.
	err = tx.Attempt(func() error {
		p, err := in.replan(tx, request)
		if err == nil {
			_, err = in.admitOrHold(ctx, tx, p)
		}
		return err
	})
	refusal, refused := errors.AsType[*models.Error](err)
	if !refused {
		return err
	}
	if request, err = tx.Request(models.System, requestID, models.Viewer); err != nil {
		return err
	}
	return tx.EndRequest(request, &models.Failure{
		Code: models.FailureOutdated, Message: noLongerRuns(refusal),
		Advice: "Nothing was made or changed. Put that right, and send it again.",
	}, "")
}

// noLongerRuns words the refusal of a held request's order, by its first cause.
func noLongerRuns(refusal *models.Error) string {
	cause := refusal.Message
	if len(refusal.Faults) > 0 {
		cause = refusal.Faults[0].Location + ": " + refusal.Faults[0].Message + "."
	}
	return "It can no longer run as it was asked for: " + cause
}
