package models

// flush ends a transaction. Whoever is to be told of its events is told by rows that commit with them.
func (tx *Tx) flush() error {
	if err := tx.postNotes(); err != nil {
		return err
	}
	subscriptions, err := tx.subscriptions()
	if err != nil {
		return err
	}
	tx.wantSieving()
	// Rows that all teams share come last and in one order, so that writers cannot deadlock.
	if err := tx.flushChores(); err != nil {
		return err
	}
	if err := tx.flushEvents(); err != nil {
		return err
	}
	return tx.postDeliveries(subscriptions)
}

func (tx *Tx) flushEvents() error {
	if len(tx.events) > 0 {
		// Held until commit: otherwise a later number could commit first, and a reader skip ours.
		if err := tx.lock(eventLock); err != nil {
			return err
		}
	}
	return insert(tx, tx.events)
}
