package jobs_test

import (
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models"
)

func until(expiry string, item intake.Item) intake.Item {
	item.ExpiresAt = expiry
	return item
}

func locked(item intake.Item) intake.Item {
	item.Locked = new(true)
	return item
}

func leaseRule(t *testing.T, p *jobstest.Portal, change models.LeaseChange) {
	t.Helper()
	p.MustWrite(t, func(tx *models.Tx) error {
		_, err := tx.ChangeTeam(models.System, models.DefaultTeam, models.TeamChange{Leases: change}, p.Intake.Policy())
		return err
	})
}

// expire runs until the resource has expired, and what that calls for is done.
func expire(p *jobstest.Portal, name string) {
	p.RunFor(p.Resource(name).Lease.ExpiresAt.Sub(p.Now()))
	p.Settle()
}

func toldOf(t *testing.T, p *jobstest.Portal, eventType string) (events []models.Event) {
	t.Helper()
	all, _, err := p.Read(t.Context()).Events(models.EventFilter{AllTeams: true, Coarse: true, Limit: models.MaxLimit})
	if err != nil {
		t.Fatal(err)
	}
	for _, event := range all {
		if event.Type == eventType {
			events = append(events, event)
		}
	}
	return events
}

func wantRefused(t *testing.T, p *jobstest.Portal, actor models.Actor, order intake.Order, code models.Code, words string) {
	t.Helper()
	_, err := p.Intake.Submit(t.Context(), actor, models.DefaultTeam, order)
	if models.CodeOf(err) != code || !strings.Contains(err.Error(), words) {
		t.Fatalf("got %v, want %s with %q", err, code, words)
	}
}

// powers has the power of each server, and the state of all else, by name.
func powers(t *testing.T, p *jobstest.Portal) map[string]string {
	t.Helper()
	page, err := p.Read(t.Context()).Resources(p.Default.ID, models.ResourceFilter{})
	if err != nil {
		t.Fatal(err)
	}
	found := map[string]string{}
	for _, r := range page.Items {
		if found[r.Name] = string(r.State); r.Kind == "server" && r.State == models.ResourceReady {
			found[r.Name] = r.Outputs["power"]
		}
	}
	return found
}

func wantEnd(t *testing.T, p *jobstest.Portal, name string, want time.Time) {
	t.Helper()
	if got := p.Resource(name).Lease.ExpiresAt; got == nil || !got.Equal(want) {
		t.Fatalf("%s expires at %v, want %v", name, got, want)
	}
}
