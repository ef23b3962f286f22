package models

// newsFor names who is to be told that the request has ended: whoever asked for it, unless it
// has only read something, or the request that it undoes ends with it.
func (r *Request) newsFor() string {
	read := r.Deed != nil && !r.Deed.Disturbs() && r.Failure == nil
	if !r.Ended() || r.CreatedBy == System.Name || read || r.UndoesID != "" {
		return ""
	}
	return r.CreatedBy
}

// Endings returns, newest first, up to limit of the events that have ended the actor's own requests
// in teams that they can still see: all since the sequence number after, and the failures since failedAfter.
func (r Reader) Endings(actor Actor, after, failedAfter int64, limit int) ([]Event, error) {
	query := r.db.Where("news_for = ? AND news_for <> '' AND seq > ?", actor.Name, min(after, failedAfter)).
		Where("(state = ? AND seq > ? OR state <> ? AND seq > ?)", RequestFailed, failedAfter, RequestFailed, after)
	if !actor.Admin {
		query = query.Where("team_id IN ?", actor.TeamIDs())
	}
	return all[Event](query.Order("seq DESC").Limit(limit))
}
