package models

// SweepNow has all clouds searched for orphans and drift, and records who asked. Only admins may.
func (tx *Tx) SweepNow(actor Actor) error {
	if err := actor.MustBeAdmin(); err != nil {
		return err
	}
	tx.Emit(Event{Type: "sweep.requested", Actor: actor.Name, Message: "Asked for a sweep of all clouds"})
	return tx.WantSweeps()
}

// OrphansByID returns those of the orphans that are still there. The caller authorizes.
func (r Reader) OrphansByID(ids []string) ([]*Orphan, error) {
	return among[*Orphan](r.db.Order("id"), "id IN ?", ids)
}
