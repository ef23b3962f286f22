package spec

import "slices"

// PartlyStopped is the power of an environment whose servers differ in theirs.
const PartlyStopped = "partly stopped"

// Halted reports whether a resource with this as its output `power` does not do its job, though it may be as its spec says.
func Halted(power string) bool {
	return slices.Contains([]string{Stopped, Shelved, PartlyStopped, "paused", "suspended", "rescued"}, power)
}
