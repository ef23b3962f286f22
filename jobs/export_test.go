package jobs

import "context"

// TakeOver is how Run begins.
func (e *Engine) TakeOver(ctx context.Context) error {
	client, err := e.newPool()
	if err != nil {
		return err
	}
	return e.reclaim(ctx, client)
}
