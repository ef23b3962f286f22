package infra

import "time"

// Deed is something that is done to a server once, and is no part of its spec.
type Deed struct {
	Name string `json:"name"`
	// Hard makes a reboot cut the power.
	Hard bool `json:"hard,omitempty"`
	// Lines is how many of the console log's last lines are read.
	Lines int `json:"lines,omitempty"`
}

// The deeds.
const (
	Reboot     = "reboot"
	Rescue     = "rescue"
	Unrescue   = "unrescue"
	ConsoleLog = "console_log"
	Console    = "console"
	// Refresh only reads the server and Nova's log of it, as every deed does at its end.
	Refresh = "refresh"
)

// Deeds lists them.
var Deeds = []string{Reboot, Rescue, Unrescue, ConsoleLog, Console, Refresh}

// Disturbs reports whether the deed changes the server, so that it must not be done twice.
func (d Deed) Disturbs() bool { return d.Name == Reboot || d.Name == Rescue || d.Name == Unrescue }

// LoggedAction is an entry in Nova's log of a server.
type LoggedAction struct {
	// Name is Nova's, such as "reboot" or "attach_volume".
	Name      string    `json:"name"`
	At        time.Time `json:"at"`
	RequestID string    `json:"request_id"`
	UserID    string    `json:"user_id"`
	Failed    bool      `json:"failed,omitempty"`
	// Outside is set if no request of Slipway's was at work on the server then.
	Outside bool `json:"outside,omitempty"`
	// Age is how long before the reading it began, by Nova's own clock, which need not agree with ours.
	Age time.Duration `json:"-"`
}

// PowerOf says in a word what a server of this status is doing, or is "" if it is in between.
func PowerOf(status string) string {
	return map[string]string{
		"ACTIVE": "running", "VERIFY_RESIZE": "running", "SHUTOFF": "stopped", "SHELVED": "shelved", "SHELVED_OFFLOADED": "shelved",
		"PAUSED": "paused", "SUSPENDED": "suspended", "RESCUE": "rescued",
	}[status]
}
