package jobs

import "context"

// wakeLeases reads each again in its team's turn, so that of many processes only one acts on it.
func (e *Engine) wakeLeases(ctx context.Context) (int, error) {
	resources, err := e.store.Read(ctx).DueLeases(e.store.Now())
	if err != nil {
		return 0, err
	}
	for _, due := range resources {
		if err := e.change(ctx, due.TeamID, func(p *pass) error {
			resource, err := p.resource(due.ID)
			if err != nil || resource.Lease.DueAt == nil || resource.Lease.DueAt.After(p.tx.Now) {
				return err
			}
			return e.intake.TendLease(ctx, p.tx, resource)
		}); err != nil {
			return 0, err
		}
	}
	return len(resources), nil
}
