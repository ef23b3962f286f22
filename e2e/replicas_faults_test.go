package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"syscall"
	"time"

	"github.com/slipway-portal/slipway/jobs/simcloud"
)

const longestTakeover = 30 * time.Second

func (f *fleet) kill() {
	answer := f.catchInACreate(0)
	jobs, began := f.jobsOf(0), time.Now()
	f.replicas[0].signal(syscall.SIGKILL)
	answer()
	f.timeRelease("killed", jobs, began)
	eventually(f.B, "the takeover is logged", func() bool { return f.takeovers() > 0 })
	f.replicas[0].start(f.B)
}

// freeze stops a replica in the middle of a create, and of a transaction that holds a team's row and
// has or awaits the lock on events.
func (f *fleet) freeze() {
	answer := f.catchInACreate(1)
	gate, err := f.database.BeginTx(f.Context(), nil)
	must(f.B, err)
	for caught := false; !caught; {
		_, err = gate.ExecContext(f.Context(), "SAVEPOINT open; LOCK TABLE events IN EXCLUSIVE MODE")
		must(f.B, err)
		<-time.After(500 * time.Millisecond)
		if caught = f.database.count("pg_stat_activity WHERE application_name LIKE 'replica-1 %' AND wait_event IN ('relation', 'advisory')") > 0; !caught {
			_, err = gate.ExecContext(f.Context(), "ROLLBACK TO open")
			must(f.B, err)
			<-time.After(time.Second)
		}
	}
	began := time.Now()
	must(f.B, f.replicas[1].cmd.Process.Signal(syscall.SIGSTOP))
	must(f.B, gate.Rollback())
	answer()
	f.timeRelease("frozen", f.jobsOf(1), began)
	<-time.After(20 * time.Second) // for the others to send again what it was about to
	f.ReportMetric(f.longestPause(began).Seconds(), "frozen-pause-s")
	must(f.B, f.replicas[1].cmd.Process.Signal(syscall.SIGCONT))
}

// crashDatabase keeps PostgreSQL down for longer than a takeover takes, so that all replicas have been silent.
func (f *fleet) crashDatabase() {
	answer := f.catchInACreate(2)
	jobs, before := f.jobsOf(2), f.takeovers()
	must(f.B, f.database.crash())
	answer()
	<-time.After(20 * time.Second)
	f.database.start()
	began := time.Now()
	f.awaitAccepts(1)
	f.ReportMetric(time.Since(began).Seconds(), "restart-accepts-s")
	f.timeRelease("restart", jobs, began)
	if <-time.After(10 * time.Second); f.takeovers() != before {
		f.Error("a replica took a live one for dead")
	}
}

func (f *fleet) takeovers() (count int) {
	for _, p := range f.replicas {
		count += strings.Count(p.output(), "took over")
	}
	return count
}

// catchInACreate returns once the cloud has made a server for the replica, which it answers only when told to.
func (f *fleet) catchInACreate(replica int) (answer func()) {
	answer = f.sim.Inject(simcloud.Fault{Method: http.MethodPost, Path: "/servers$", Effect: simcloud.HangAfter})
	eventually(f.B, "the replica is making a server", func() bool {
		return f.database.count("objects WHERE type = 'server' AND state = 'creating' AND job_id = ANY($1)", f.jobsOf(replica)) > 0
	})
	return answer
}

func (f *fleet) jobsOf(replica int) []int64 {
	return f.database.numbers(`SELECT id FROM river_job WHERE state = 'running'
		AND $1 || attempted_by[1] IN (SELECT application_name FROM pg_stat_activity)`, fmt.Sprintf("replica-%d ", replica))
}

// timeRelease reports how long it takes until no row waits for any of the jobs.
func (f *fleet) timeRelease(fault string, jobs []int64, began time.Time) {
	if len(jobs) == 0 {
		f.Fatalf("%s: the replica had no work to take over", fault)
	}
	const held = "(SELECT job_id FROM objects UNION ALL SELECT job_id FROM requests UNION ALL SELECT job_id FROM chores) AS held WHERE job_id = ANY($1)"
	eventually(f.B, "the work is taken over", func() bool { return f.database.count(held, jobs) == 0 })
	took := time.Since(began)
	if f.ReportMetric(took.Seconds(), fault+"-takeover-s"); took > longestTakeover {
		f.Errorf("%s: the takeover took %v", fault, took)
	}
}
