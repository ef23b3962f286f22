package models

// The events of a lease. The message of each is a whole sentence, fit to be mailed.
const (
	// EventLeaseEnding warns ahead of a lease's end.
	EventLeaseEnding = "resource.lease_ending"
	// EventLeaseEnded says that a resource has expired, and when it will be deleted.
	EventLeaseEnded = "resource.lease_ended"
)
