package cli

import (
	"time"

	"github.com/slipway-portal/slipway/client"
)

// timeLeft words an estimate that was read some time ago, or is "" if there is none.
func timeLeft(estimate *client.Estimate, age time.Duration) string {
	switch {
	case estimate == nil:
		return ""
	case estimate.Overdue:
		return "longer than usual"
	}
	return "about " + span(max(time.Second, time.Duration(estimate.SecondsLeft)*time.Second-age)) + " left"
}
