// Package labturn has the test packages that use the lab take turns, while others run beside them.
// Its services are too slow for two, and some tests count all that it holds.
package labturn

import (
	"fmt"
	"os"

	"github.com/gofrs/flock"
)

// Run calls tests once no other package is using the lab, if there is one, and returns their exit code.
func Run(tests func() int) int {
	if config := os.Getenv("SLIPWAY_TEST_LAB"); config != "" {
		turn := flock.New(config, flock.SetFlag(os.O_RDONLY))
		if err := turn.Lock(); err != nil {
			fmt.Fprintln(os.Stderr, "SLIPWAY_TEST_LAB:", err)
			return 1
		}
		defer turn.Close()
	}
	return tests()
}
