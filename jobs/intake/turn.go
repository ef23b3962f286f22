package intake

import (
	"context"

	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models"
)

// Turn is one transaction in which nobody else changes the team. It is for a caller whose order
// depends on what it reads, or who has rows of its own to commit with the request.
type Turn struct {
	*models.Tx

	in       *Intake
	actor    models.Actor
	team     *models.Team
	planners []*planner
}

// TakeTurn commits all that `do` does for a member of the team, or nothing if it fails.
func (in *Intake) TakeTurn(ctx context.Context, actor models.Actor, teamName string, do func(*Turn) error) error {
	team, err := in.store.Read(ctx).Team(actor, teamName, models.Member)
	if err != nil {
		return err
	}
	turn := &Turn{in: in, actor: actor, team: team}
	_, err = in.once(ctx, actor, team.ID, models.Idempotency{}, func(tx *models.Tx) (*models.Request, error) {
		turn.Tx = tx
		return nil, do(turn)
	})
	for _, p := range turn.planners {
		in.refreshCatalogs(ctx, p)
	}
	return err
}

// Submit is Intake.Submit for an order with no key and no import. A refusal must end the turn.
func (t *Turn) Submit(ctx context.Context, order Order) (*models.Request, error) {
	if err := order.validate(); err != nil {
		return nil, err
	}
	p := t.in.planner(t.actor, t.team, order)
	t.planners = append(t.planners, p)
	return t.in.accept(context.WithoutCancel(ctx), t.Tx, p)
}

// Credential is Intake.Credentials. The event says what it was read as, such as "a binding".
func (t *Turn) Credential(name, as string) (kinds.Credential, error) {
	credential, err := served(t.Reader, t.team.ID, name)
	if err == nil {
		t.Emit(credentialRead(t.team, t.actor, name, credential, as))
	}
	return credential, err
}
