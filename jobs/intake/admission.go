package intake

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/slipway-portal/slipway/models"
)

const (
	// A request waits this long for an admin, and this long for quota unless it has a timeout of its own.
	approvalWait, quotaWait = 7 * 24 * time.Hour, 24 * time.Hour
	// The reading that holds a request back may be minutes old. It is renewed at once, unless it is this young.
	freshReading = time.Second
)

// errNoRoomYet puts off upkeep that would take what other requests have been promised.
var errNoRoomYet = errors.New("the quota that is left is reserved")

// admitOrHold is the one step between a plan and the desired state: approval, and then quota.
func (in *Intake) admitOrHold(ctx context.Context, tx *models.Tx, p *planner) (*models.Request, error) {
	if why := p.approvalWanted(); why != "" {
		return in.holdForApproval(tx, p, why)
	}
	demands, err := p.addUp()
	if err != nil {
		return nil, err
	}
	if !p.mayBeShort(demands) {
		return in.admit(ctx, tx, p)
	}
	if err := tx.LockQuota(); err != nil {
		return nil, err
	}
	var ticket *models.Ticket
	if p.held != nil {
		if ticket, err = tx.TicketOf(p.held.ID); err != nil {
			return nil, err
		}
	}
	// Those that it supersedes give up their places first.
	if err := p.rivals.supersede(tx, p); err != nil {
		return nil, err
	}
	switch short, err := p.shortages(ticket); {
	case err != nil:
		return nil, err
	case len(short) == 0:
		return in.admit(ctx, tx, p)
	case p.upkeep():
		return nil, errNoRoomYet
	default:
		return in.holdForQuota(tx, p, ticket, short)
	}
}

// mayBeShort is false if no known limit bears on the order. A delete never waits, whatever it takes along.
func (p *planner) mayBeShort(demands *demands) bool {
	return p.order.Action != models.ActionDelete && slices.ContainsFunc(demands.list, func(demand models.Demand) bool {
		quota, _ := readingOf(p.clouds, demand.QuotaKey)
		return demand.Identity != "" || quota != nil
	})
}

// shortages returns what the order is short of, at a ticket's place in the line or, for nil, at its end.
func (p *planner) shortages(ticket *models.Ticket) (shortages, error) {
	demands, err := p.addUp()
	if err != nil || !p.mayBeShort(demands) {
		return nil, err
	}
	ahead, err := p.db.ClaimedAhead(ticket)
	if err != nil {
		return nil, err
	}
	stock, err := takeStock(p.db, p.options.Policy, ahead)
	if err != nil {
		return nil, err
	}
	return stock.shortages(demands.list)
}

func (in *Intake) holdForApproval(tx *models.Tx, p *planner, why string) (*models.Request, error) {
	request := p.heldRequest(tx, models.ReasonApproval, approvalWait)
	approval := &models.Approval{State: models.ApprovalWanted, Why: why, Plan: p.digest()}
	var err error
	if earlier := request.Approval(); earlier != nil {
		approval.Askers = earlier.Askers
	} else if approval.Askers, err = tx.Askers(p.actor); err != nil {
		return nil, err
	}
	request.Admission.Approval = approval
	if err := p.storeHold(tx, request); err != nil {
		return nil, err
	}
	tx.TellOfHold(request, models.EventApprovalWanted, request.CreatedBy, why)
	return tx.Request(models.System, request.ID, models.Viewer)
}

func (in *Intake) holdForQuota(tx *models.Tx, p *planner, ticket *models.Ticket, short shortages) (*models.Request, error) {
	wait := quotaWait
	if p.order.Timeout > 0 {
		wait = p.order.Timeout
	}
	request := p.heldRequest(tx, models.ReasonQuota, wait)
	if err := p.storeHold(tx, request); err != nil {
		return nil, err
	}
	if ticket == nil {
		ticket = &models.Ticket{RequestID: request.ID, TeamID: request.TeamID, Since: tx.Now}
		tx.TellOfHold(request, "request.waiting", "", short.words())
	}
	ticket.Demands = p.demands.list
	short.note(ticket, tx.Now)
	short.wantReadings(tx, p.clouds, freshReading)
	if err := tx.SaveTicket(ticket); err != nil {
		return nil, err
	}
	return tx.Request(models.System, request.ID, models.Viewer)
}

// heldRequest has the plan's changes, all ended so that no resource waits on them. Its clock starts if its reason is new.
func (p *planner) heldRequest(tx *models.Tx, reason models.Reason, wait time.Duration) *models.Request {
	request, _ := p.newRequest(tx.Now)
	for _, change := range request.Changes {
		change.Ended, change.Own = true, false
	}
	if request.Held, request.Progress = reason, (models.Progress{}); p.held == nil {
		request.Admission = new(models.Admission)
		tx.TellOfRequest(request, "accepted", p.actor.Name)
	}
	if p.held != nil && p.held.Held == reason {
		request.Deadline, request.ResumedAt = p.held.Deadline, p.held.ResumedAt
	} else {
		request.Deadline, request.ResumedAt = tx.Now.Add(wait), &tx.Now
		request.Admission.Since, request.Admission.ClockFrom = tx.Now, tx.Now
	}
	request.DueAt = &request.Deadline
	return request
}

// noteAdmission starts the clock of a request that has been held. A timeout of its own has been running in the line.
func (p *planner) noteAdmission(tx *models.Tx, request *models.Request) error {
	request.AdmittedAs, request.ResumedAt, request.Admission.At = models.NewID(), &tx.Now, &tx.Now
	if p.held.Held == models.ReasonQuota && p.order.Timeout > 0 {
		request.Deadline = p.held.Deadline
	} else {
		request.Admission.ClockFrom = tx.Now
	}
	tx.TellOfRequest(request, "admitted", "")
	p.hold.Body = ""
	return errors.Join(tx.LeaveLine(request.ID), tx.SaveHold(p.hold))
}

// PlannedWait is what an order would be held for.
type PlannedWait struct {
	Reason models.Reason `json:"reason"`
	Detail string        `json:"detail"`
}

func (p *planner) foreseeWait() (*PlannedWait, error) {
	if twin := p.rivals.twin; twin != nil {
		return &PlannedWait{twin.Held, "The request " + twin.ID + " asks for the same. " + twin.Waiting.Detail}, nil
	}
	if why := p.approvalWanted(); why != "" {
		return &PlannedWait{models.ReasonApproval, why}, nil
	}
	short, err := p.shortages(nil)
	if len(short) == 0 {
		return nil, err
	}
	return &PlannedWait{models.ReasonQuota, short.words()}, err
}
