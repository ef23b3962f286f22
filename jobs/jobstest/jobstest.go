// Package jobstest runs the loop against the simulator for tests: in one goroutine, on a clock that
// jumps to whatever is due next.
package jobstest

import (
	"context"
	"maps"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs"
	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/intake/blueprint"
	"github.com/slipway-portal/slipway/jobs/openstack"
	"github.com/slipway-portal/slipway/jobs/openstack/cloudconfig"
	"github.com/slipway-portal/slipway/jobs/queue"
	"github.com/slipway-portal/slipway/jobs/simcloud"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
	"github.com/slipway-portal/slipway/models/storetest"
)

// The loop's settings in tests.
const (
	ResendAfter     = 15 * time.Second
	SweepInterval   = 5 * time.Minute
	CallTimeout     = time.Minute
	CallsPerService = 2
	LeaseWarning    = 5 * time.Minute
	LeaseGrace      = 20 * time.Minute
)

// VLANs is the portal's one range.
var VLANs = infra.VLANRange{Physnet: "physnet1", First: 100, Last: 124}

// CloudName is the name of the portal's one cloud.
const CloudName = "simcloud"

// Portal is Slipway without its pages and its API.
type Portal struct {
	storetest.Store
	Intake *intake.Intake
	Cloud  *simcloud.Cloud
	// Default is the team that the portal starts with.
	Default *models.Team
	// Proxy, if set, gets the loop's calls in place of Cloud.
	Proxy http.HandlerFunc
	// Working is the job that is being worked, or was last.
	Working Job
	// TakeOver is what a starting process does about a dead one's jobs. Only Kill needs it.
	TakeOver func(*jobs.Engine, context.Context) error

	tb testing.TB
	// ctx never ends: the database driver pays for one that can with a goroutine a statement.
	ctx    context.Context
	config cloudconfig.Config
	queue  *queue.Queue
	client *openstack.Cloud
	engine *jobs.Engine
	tune   func(*jobs.Options)
	killed atomic.Bool
	token  string
}

// New returns a portal on SQLite whose cloud has been read. The simulator lacks what `without` names.
func New(tb testing.TB, without ...string) *Portal {
	tb.Helper()
	p := On(tb, quickStore(tb), without...)
	p.Drain()
	return p
}

// On returns a portal on the store. It has not yet read its cloud.
func On(tb testing.TB, store storetest.Store, without ...string) *Portal {
	tb.Helper()
	p := &Portal{Store: store, Default: store.Team(tb, models.DefaultTeam), tb: tb, ctx: context.WithoutCancel(tb.Context())}
	var err error
	p.Cloud, err = simcloud.New(simcloud.Options{Now: store.Clock.Now, Without: without})
	p.must(err)
	server := httptest.NewServer(http.HandlerFunc(p.serve))
	p.config, err = cloudconfig.Parse(simcloud.CloudsYAML(server.URL), CloudName)
	p.must(err)
	p.queue, err = queue.Open(p.ctx, store.Store)
	p.must(err)
	p.Intake = intake.New(store.Store, p.queue, intake.Options{
		Policy: spec.Policy{VLANs: []infra.VLANRange{VLANs}, DNSZones: []string{"sim.test"}},
		Leases: intake.LeaseTerms{Warning: LeaseWarning, Grace: LeaseGrace},
	})
	p.boot()
	tb.Cleanup(func() {
		p.client.Close()
		p.must(p.Cloud.Close())
		server.Close()
	})
	store.MustWrite(tb, func(tx *models.Tx) error {
		return tx.ConfigureClouds([]*models.Cloud{{Name: CloudName, Simulated: true}})
	})
	return p
}

// Offer restarts the portal with a blueprint beside the built-in ones, and with no other.
func (p *Portal) Offer(name, source string) *blueprint.Blueprint {
	p.tb.Helper()
	b, err := blueprint.Read(name, []byte(source))
	p.must(err)
	catalog := maps.Clone(blueprint.Builtin())
	catalog[name] = b
	p.Intake = intake.New(p.Store.Store, p.queue, intake.Options{Policy: p.Intake.Policy(), Leases: p.Intake.LeaseTerms(), Catalog: catalog})
	p.Restart()
	return b
}

// SetKnownQuota changes a quota and has the portal read it. Cloud.SetQuota alone changes it behind the portal's back.
func (p *Portal) SetKnownQuota(service, name string, limit int) {
	p.tb.Helper()
	p.Cloud.SetQuota(service, name, limit)
	p.MustWrite(p.tb, func(tx *models.Tx) error {
		tx.WantChore(models.ChoreKey{Task: models.TaskSurvey, Cloud: CloudName, Region: "RegionOne", Service: infra.Service(service)}, tx.Now)
		return nil
	})
	p.Drain()
}

// Engine is for a test that runs the real pool.
func (p *Portal) Engine() *jobs.Engine { return p.engine }

// Submit has an admin submit an order to the default team, which must accept it.
func (p *Portal) Submit(order intake.Order) *models.Request {
	p.tb.Helper()
	request, err := p.Intake.Submit(p.ctx, models.System, models.DefaultTeam, order)
	p.must(err)
	return request
}

// Apply submits resources. No work is done until the test asks for it.
func (p *Portal) Apply(items ...intake.Item) *models.Request {
	p.tb.Helper()
	return p.Submit(intake.Order{Items: items})
}

// Delete submits the deletion of resources.
func (p *Portal) Delete(names ...string) *models.Request {
	p.tb.Helper()
	order := intake.Order{Action: models.ActionDelete}
	for _, name := range names {
		order.Items = append(order.Items, intake.Item{Name: name})
	}
	return p.Submit(order)
}

// Reread returns the request as it is now.
func (p *Portal) Reread(request *models.Request) *models.Request {
	p.tb.Helper()
	request, err := p.Read(p.ctx).Request(models.System, request.ID, models.Viewer)
	p.must(err)
	return request
}

// Resource returns a resource of the default team.
func (p *Portal) Resource(name string) *models.Resource {
	p.tb.Helper()
	resource, err := p.Read(p.ctx).Resource(p.Default.ID, name)
	p.must(err)
	return resource
}

// Succeed settles all work, and returns the request, which must have succeeded.
func (p *Portal) Succeed(request *models.Request) *models.Request {
	p.tb.Helper()
	p.Settle()
	if request = p.Reread(request); request.State != models.RequestSucceeded {
		p.tb.Fatalf("%s: %s: %+v", request.Title(), request.State, request.Failure)
	}
	return request
}

func (p *Portal) must(err error) {
	p.tb.Helper()
	if err != nil {
		p.tb.Fatal(err)
	}
}
