package auth

import (
	"context"
	"sync"
	"time"

	"github.com/slipway-portal/slipway/models"
)

const (
	// useGrain is how old a token's stored use must be for another to be worth a write.
	useGrain = time.Minute
	// usePause lets uses gather between two rounds of writes.
	usePause = time.Second
)

// tokenUses are those that are not stored yet. No call waits for that: reading must work while the
// database is busy, or full.
type tokenUses struct {
	mu      sync.Mutex
	pending map[string]models.TokenUse
	noted   chan struct{}
}

func (u *tokenUses) note(token *models.Token, use models.TokenUse) {
	if token.UsedAt != nil && use.At.Sub(*token.UsedAt) < useGrain {
		return
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	u.pending[token.ID] = use
	select {
	case u.noted <- struct{}{}:
	default:
	}
}

func (u *tokenUses) take() map[string]models.TokenUse {
	u.mu.Lock()
	defer u.mu.Unlock()
	taken := u.pending
	u.pending = map[string]models.TokenUse{}
	return taken
}

// Run stores the tokens' uses as they come, until ctx ends.
func (a *Auth) Run(ctx context.Context) {
	for ctx.Err() == nil {
		select {
		case <-a.uses.noted:
			a.storeUses(ctx)
		case <-ctx.Done():
		}
		select {
		case <-time.After(usePause):
		case <-ctx.Done():
		}
	}
	a.storeUses(ctx)
}

// storeUses forgets what it cannot store: the token's next use is noted again.
func (a *Auth) storeUses(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	for id, use := range a.uses.take() {
		// A transaction each, so that none holds one token while it waits for another.
		if err := a.store.Write(ctx, func(tx *models.Tx) error { return tx.RecordTokenUse(id, use) }); err != nil {
			a.options.Log.WarnContext(ctx, "cannot store the last use of a token", "error", err)
			return
		}
	}
}
