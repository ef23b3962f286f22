package jobstest

import (
	"log/slog"
	"net/http"

	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/rivertype"

	"github.com/slipway-portal/slipway/jobs"
	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/openstack"
	"github.com/slipway-portal/slipway/jobs/openstack/cloudconfig"
	"github.com/slipway-portal/slipway/jobs/queue"
	"github.com/slipway-portal/slipway/models/storetest"
)

// boot makes all that a process holds in memory.
func (p *Portal) boot() {
	p.tb.Helper()
	var err error
	p.client, err = openstack.NewCloud(p.config, CallTimeout)
	p.must(err)
	options := jobs.Options{
		ResendAfter: ResendAfter, SweepInterval: SweepInterval, CallsPerService: CallsPerService, Log: slog.New(slog.DiscardHandler),
	}
	if p.tune != nil {
		p.tune(&options)
	}
	p.engine = jobs.New(p.Store.Store, p.queue, p.Intake, []*openstack.Cloud{p.client}, options)
}

// Tune restarts the portal with other settings.
func (p *Portal) Tune(tune func(*jobs.Options)) {
	p.tb.Helper()
	p.tune = tune
	p.Restart()
}

func (p *Portal) serve(w http.ResponseWriter, r *http.Request) {
	switch {
	case p.killed.Load():
		panic(http.ErrAbortHandler)
	case p.Proxy != nil:
		p.Proxy(w, r)
	default:
		p.Cloud.ServeHTTP(w, r)
	}
}

// Kill is a kill -9 in the middle of a call, for Proxy to deal: nothing more of the job reaches the
// database or the cloud. It needs SQLite, whose one writer it shuts.
func (p *Portal) Kill() {
	p.killed.Store(true)
	if _, err := p.Pool().ExecContext(p.ctx, "PRAGMA query_only = ON"); err != nil {
		p.tb.Error(err)
	}
}

// Restart is a stop and a start between two jobs. All that was in memory, such as the token, is gone.
func (p *Portal) Restart() {
	p.tb.Helper()
	p.client.Close()
	p.boot()
}

// MoveTo restarts the portal on another store, which holds the same installation.
func (p *Portal) MoveTo(store storetest.Store) {
	p.tb.Helper()
	var err error
	p.Store = store
	p.queue, err = queue.Open(p.ctx, store.Store)
	p.must(err)
	p.Intake = intake.New(store.Store, p.queue, intake.Options{Policy: p.Intake.Policy(), Leases: p.Intake.LeaseTerms()})
	p.Restart()
}

// SignInAs restarts the portal with other credentials.
func (p *Portal) SignInAs(auth cloudconfig.Auth) {
	p.tb.Helper()
	auth.URL = p.config.Auth.URL
	p.config.Auth = auth
	p.Restart()
}

// revive leaves the job as a dead process would, and has a new one take over.
func (p *Portal) revive(lost Job) {
	p.tb.Helper()
	p.killed.Store(false)
	_, err := p.Pool().ExecContext(p.ctx, "PRAGMA query_only = OFF")
	p.must(err)
	_, err = p.queue.Driver().GetExecutor().JobUpdateFull(p.ctx, &riverdriver.JobUpdateFullParams{
		ID: lost.ID, StateDoUpdate: true, State: rivertype.JobStateRunning, AttemptedByDoUpdate: true, AttemptedBy: []string{"killed"},
	})
	p.must(err)
	p.Restart()
	p.must(p.TakeOver(p.engine, p.ctx))
	for _, job := range p.Jobs() {
		if job.ID == lost.ID {
			p.tb.Fatalf("the restart did not take over %+v", lost)
		}
	}
}
