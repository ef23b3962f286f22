package infra

import "time"

// Exchange is one HTTP call to a cloud that has ended. It holds no secret.
type Exchange struct {
	Cloud   string
	Service Service
	// URL has no query.
	Method, URL  string
	Begun, Ended time.Time
	// Status is 0, and RequestID empty, if there was no reply.
	Status    int
	RequestID string
	// Outcome is "ok", or names the class of Err in one word.
	Outcome string
	Err     error
}
