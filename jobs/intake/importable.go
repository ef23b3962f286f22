package intake

import (
	"context"
	"slices"
	"time"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// HoldingsAge is how old a reading of the project may be before looking at it asks for another.
const HoldingsAge = 30 * time.Second

// Candidate is something in the portal's project that Slipway does not manage.
type Candidate struct {
	// Item adopts it. If there is an Obstacle, it has no Name and no Spec.
	Item
	Kind      spec.Kind
	CloudName string
	// Obstacle is why it cannot be imported.
	Obstacle string
	// Notes tell what its spec leaves out.
	Notes []string
	// Needs are the candidates that its spec names.
	Needs []*Candidate

	// auxiliary is set on what is of use only to another candidate.
	auxiliary bool
}

// Importable is what a team could import, from every region of every cloud.
type Importable struct {
	Candidates []*Candidate
	Holdings   []*models.Holding
}

// Importable translates the stored holdings for a team, and has those read again that are older
// than maxAge. Only admins may.
func (in *Intake) Importable(ctx context.Context, actor models.Actor, teamName string, maxAge time.Duration) (*Importable, error) {
	if err := actor.MustBeAdmin(); err != nil {
		return nil, err
	}
	db := in.store.Read(ctx)
	team, err := db.Team(actor, teamName, models.Member)
	if err != nil {
		return nil, err
	}
	found, err := in.translate(db, team, nil)
	if err != nil {
		return nil, err
	}
	return found, in.refreshHoldings(ctx, found.Holdings, maxAge)
}

func (in *Intake) refreshHoldings(ctx context.Context, holdings []*models.Holding, maxAge time.Duration) error {
	for _, h := range holdings {
		if h.Pending || h.TriedAt != nil && in.store.Now().Sub(*h.TriedAt) < maxAge {
			continue
		}
		if err := in.store.Write(ctx, func(tx *models.Tx) error { return tx.WantHolding(h) }); err != nil {
			return err
		}
	}
	return nil
}

// Reading reports whether the candidates are about to be replaced by newer ones.
func (im *Importable) Reading() bool {
	return slices.ContainsFunc(im.Holdings, func(h *models.Holding) bool { return h.Pending })
}

// Find returns the candidate with this cloud ID, or nil.
func (im *Importable) Find(cloudID string) *Candidate {
	if i := slices.IndexFunc(im.Candidates, func(c *Candidate) bool { return c.Import == cloudID }); i >= 0 {
		return im.Candidates[i]
	}
	return nil
}

// Items returns the items of the chosen candidates and of all that they need, as far as one order holds them.
func Items(chosen []*Candidate) []Item {
	var items []Item
	seen := map[*Candidate]bool{}
	var add func(*Candidate)
	add = func(c *Candidate) {
		if seen[c] || c.Obstacle != "" {
			return
		}
		seen[c] = true
		for _, need := range c.Needs {
			add(need)
		}
		items = append(items, c.Item)
	}
	for _, c := range chosen {
		fits := len(items)
		if add(c); len(items) > MaxItems {
			return items[:fits]
		}
	}
	return items
}
