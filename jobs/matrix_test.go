package jobs_test

import (
	"flag"
	"net/http"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

var wholeMatrix = flag.Bool("whole-matrix", false, "have each call of the costly examples meet every fault, and not only some")

// strides has the examples that would take most of the matrix's time. Each of their calls meets every nth fault.
var strides = map[string]int{
	"identity": 7, "server in an identity": 5, "endpoint": 7, "endpoint's names": 7, "pool": 5, "database": 5, "server that uses": 5,
	"image": 2, "server's snapshot": 2, "volume's snapshot": 2, "system disk's snapshot": 5,
	"server on two networks": 5, "address": 3, "spread": 2,
	"server": 3, "server resized and stopped": 3, "database's credential": 2,
}

// sampling keeps a plain `go test` well within its ten minutes on a small machine. It is also for the race
// detector, which makes all this ten times slower.
func sampling() bool {
	build, _ := debug.ReadBuildInfo()
	return !*wholeMatrix && os.Getenv("CI") == "" || testing.Short() || build != nil && slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

func TestFaultMatrix(t *testing.T) {
	t.Parallel()
	var calls, cells atomic.Int64
	t.Cleanup(func() { t.Logf("%d calls, %d faults, %d cells", calls.Load(), len(mishaps), cells.Load()) })
	for name, e := range matrixExamples() {
		for i, bad := range mishaps {
			t.Run(name+"/"+bad.name, func(t *testing.T) {
				t.Parallel()
				m := newMatrixRun(t, e)
				if i == 0 {
					calls.Add(int64(len(slices.Concat(m.calls...))))
					t.Log(m.calls)
				}
				for n := range m.lives(bad) {
					if sampling() && n != i%m.lives(bad) || !*wholeMatrix && (n+i)%max(1, strides[name]) != 0 {
						continue
					}
					struck, findings := m.life(n, bad)
					if findings != nil {
						t.Fatalf("after %v:\n%s", struck, strings.Join(findings, "\n"))
					}
					cells.Add(int64(len(struck)))
				}
			})
		}
	}
}

// With every search by marker answered "nothing", the same matrix must find a twin or a leak.
func TestTheMatrixFailsWithoutTheMarkerSearch(t *testing.T) {
	t.Parallel()
	for name, counted := range map[string]string{"network": "network", "security group": "security_group", "volume": "volume"} {
		for _, bad := range []mishap{replyLost, errorAfter, crashAfter, landsAfterResend, landsAfterDelete} {
			t.Run(name+"/"+bad.name, func(t *testing.T) {
				t.Parallel()
				m := newMatrixRun(t, matrixExamples()[name])
				m.blind = true
				if _, findings := m.life(0, bad); !slices.Contains(findings, "no row: 1 of the type "+counted) {
					t.Errorf("findings = %q, want one %s too many", findings, counted)
				}
			})
		}
	}
}

// misdirect turns a search by marker into one for a marker that nothing bears.
func misdirect(r *http.Request) {
	r.URL.RawQuery = strings.ReplaceAll(r.URL.RawQuery, "slipway-", "nothing-")
}
