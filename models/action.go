package models

import (
	"slices"

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// Action is what a request does to its resources.
type Action string

// The actions.
const (
	ActionApply  Action = "apply"
	ActionDelete Action = "delete"
	// ActionRepair makes again what has drifted.
	ActionRepair Action = "repair"
	// ActionRotate issues a new credential, and ActionRetire removes those whose overlap has ended.
	ActionRotate Action = "rotate"
	ActionRetire Action = "retire"
	// ActionHeal replaces children that are lost, and ActionScale changes their number.
	ActionHeal  Action = "heal"
	ActionScale Action = "scale"
	// ActionRollback undoes another request.
	ActionRollback Action = "rollback"
	// These give a server's spec that power, and bring the server to it whatever it was last seen doing.
	ActionStart    Action = "start"
	ActionStop     Action = "stop"
	ActionShelve   Action = "shelve"
	ActionUnshelve Action = "unshelve"
	// ActionRebuild makes a server anew from an image, with the addresses and data volumes that it has.
	ActionRebuild Action = "rebuild"
	// These change a resource's lease or its lock, and nothing else of it.
	ActionExtend Action = "extend"
	ActionLock   Action = "lock"
	ActionUnlock Action = "unlock"
	// ActionExpire shelves the servers of an expired resource, and ActionResume brings them back.
	ActionExpire Action = "expire"
	ActionResume Action = "resume"
)

// Tends reports whether the action works on a resource as it is: it changes no generation, and
// supersedes nothing.
func (a Action) Tends() bool { return slices.Contains(tending, a) }

var tending = []Action{ActionRotate, ActionRetire, ActionHeal, ActionScale, ActionExtend, ActionLock, ActionUnlock, ActionExpire, ActionResume}

// OnLease reports whether the action changes only a lease or a lock.
func (a Action) OnLease() bool { return a == ActionExtend || a == ActionLock || a == ActionUnlock }

// ServerActions are what can be asked of a server, besides a repair. Those that are not named above are deeds.
var ServerActions = []Action{
	ActionStart, ActionStop, ActionShelve, ActionUnshelve, ActionRebuild,
	infra.Reboot, infra.Rescue, infra.Unrescue, infra.ConsoleLog, infra.Console, infra.Refresh,
}

// AskedActions are those that can be asked of a stored resource, by its name alone.
var AskedActions = slices.Concat([]Action{ActionRepair, ActionRotate}, ServerActions, []Action{ActionExtend, ActionLock, ActionUnlock})

// Actions are all that a request can have.
var Actions = slices.Concat([]Action{ActionApply, ActionDelete}, AskedActions,
	[]Action{ActionRollback, ActionRetire, ActionHeal, ActionScale, ActionExpire, ActionResume})

// IsDeed reports whether the action is one of infra.Deeds.
func (a Action) IsDeed() bool { return slices.Contains(infra.Deeds, string(a)) }

// Power returns the power that the action gives a server's spec, if it is one that does.
func (a Action) Power() (power string, ok bool) {
	power, ok = map[Action]string{ActionStart: "", ActionUnshelve: "", ActionStop: spec.Stopped, ActionShelve: spec.Shelved}[a]
	return power, ok
}

// Words says what the action does, as a verb to put before a resource's name.
func (a Action) Words() string {
	words, special := map[Action]string{
		ActionRotate: "rotate the credential of", ActionRetire: "retire the old credential of", ActionRollback: "roll back",
		infra.Unrescue: "end the rescue of", infra.ConsoleLog: "read the console log of", infra.Console: "open the console of",
		infra.Refresh: "look at", ActionExtend: "extend the lease of", ActionExpire: "shelve the expired", ActionResume: "bring back",
	}[a]
	if !special {
		return string(a)
	}
	return words
}

// ListActions names the AskedActions in a sentence.
func ListActions() string {
	var names []string
	for _, action := range AskedActions {
		names = append(names, string(action))
	}
	return Enumerate(names, len(names))
}
