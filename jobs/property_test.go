package jobs_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the first seed of TestAnyHistory")
	seedCount = flag.Uint64("seeds", 0, "how many seeds TestAnyHistory tries, if not the usual few")
)

const turnsPerHistory = 40

// history is one random run of requests, faults and restarts.
type history struct {
	*jobstest.Portal
	t    *testing.T
	dice *rand.Rand
	// story is what has happened, for the report of a failure.
	story []string
	// trouble is the share of calls that go wrong.
	trouble  float64
	requests []*models.Request
	// mayAbandon is set in some histories only, as orphans blunt the check for leaks.
	mayAbandon, paused bool
	// housed puts all in an identity's project.
	housed bool
	names  []string
	ledger
}

func TestAnyHistory(t *testing.T) {
	t.Parallel()
	count := *seedCount
	if count == 0 && sampling() {
		count = 2
	} else if count == 0 {
		count = 8
	}
	for seed := *firstSeed; seed < *firstSeed+count; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			h := &history{Portal: mortalPortal(t), t: t, dice: rand.New(rand.NewPCG(seed, 0)), ledger: newLedger(), housed: seed%2 == 0}
			if h.names = historyNames; seed%3 == 2 {
				h.names = environmentNames
			}
			defer func() {
				if t.Failed() {
					t.Logf("%s\nTo repeat: go test ./jobs -run TestAnyHistory -seed %d -seeds 1", strings.Join(h.story, "\n"), seed)
				}
			}()
			h.unfold()
		})
	}
}

func (h *history) unfold() {
	h.plantStrangers()
	h.Proxy, h.trouble, h.mayAbandon = h.serve, anyOf(h.dice, 0, 0.1, 0.3), h.dice.IntN(4) == 0
	for range turnsPerHistory {
		if h.act(); h.dice.IntN(20) == 0 {
			h.tell("restart")
			h.Restart()
		}
		h.work(anyOf(h.dice, 0, 1, 3, 10, 30))
		if h.checkRequests(); h.t.Failed() {
			return
		}
	}
	h.quieten()
	h.checkCloud()
	h.mendEverything()
	h.deleteEverything()
	h.checkStrangers()
}

// work does some jobs in any order, with the clock stepped whenever none is waiting.
func (h *history) work(count int) {
	for ; count > 0; count-- {
		if waiting := h.Jobs(); len(waiting) > 0 {
			h.Work(anyOf(h.dice, waiting...))
		} else {
			h.Idle(20 * time.Second)
		}
	}
}

// serve is the network between Slipway and the cloud.
func (h *history) serve(w http.ResponseWriter, r *http.Request) {
	h.checkCall(r)
	if h.trouble > 0 && h.dice.IntN(30) == 0 {
		h.tell("during %s %s:", r.Method, r.URL.Path)
		h.act()
	}
	if h.dice.Float64() < h.trouble {
		bad := anyOf(h.dice, mishaps...)
		h.tell("%s: %s %s", bad.name, r.Method, r.URL.Path)
		bad.serve(h.Portal, w, r)
		return
	}
	if r.Method != http.MethodGet {
		h.tell("    %s %s", r.Method, r.URL.Path)
	}
	h.Cloud.ServeHTTP(w, r)
}

// quieten ends all trouble, and waits for late calls to land and for a sweep to follow them.
func (h *history) quieten() {
	h.tell("all is quiet")
	if h.trouble = 0; h.paused {
		h.togglePause()
	}
	h.Settle()
	h.RunFor(landsAfterDelete.late + 2*jobstest.SweepInterval)
	h.Settle()
	h.checkRequests()
}

func (h *history) tell(format string, args ...any) {
	h.story = append(h.story, h.Now().Format("15:04:05.0 ")+fmt.Sprintf(format, args...))
}

func anyOf[T any](dice *rand.Rand, choices ...T) T { return choices[dice.IntN(len(choices))] }
