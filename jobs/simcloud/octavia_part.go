package simcloud

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"
)

const (
	balancerTime = 4 * time.Second
	reloadTime   = time.Second

	stepSettleBalancer = "loadbalancer.settle"

	lbActive      = "ACTIVE"
	lbError       = "ERROR"
	pendingCreate = "PENDING_CREATE"
	pendingUpdate = "PENDING_UPDATE"
	pendingDelete = "PENDING_DELETE"
)

// lbPart holds what a load balancer and all its children have.
type lbPart struct {
	ID, Project, Balancer string
	Name, Description     string
	Tags                  []string
	AdminDown             bool
	Status                string
	Created, Updated      time.Time
}

type lbRow interface {
	row
	part() *lbPart
}

func (p *lbPart) key() string   { return p.ID }
func (p *lbPart) part() *lbPart { return p }
func (p *lbPart) terms() []term { return []term{{"balancer", p.Balancer}} }

func (p *lbPart) chargeOne(title string) (string, amounts) {
	return p.Project, amounts{balancerResource(title): 1}
}

// child starts a new part of the same balancer.
func (p *lbPart) child(now time.Time) lbPart {
	return lbPart{ID: uuid.NewString(), Project: p.Project, Balancer: p.Balancer, Status: pendingCreate, Created: now}
}

func (p *lbPart) viewWith(more object) object {
	view := object{
		"id": p.ID, "project_id": p.Project, "tenant_id": p.Project, "name": p.Name, "description": p.Description,
		"tags": list(p.Tags), "admin_state_up": !p.AdminDown, "provisioning_status": p.Status,
		// Only an amphora's heartbeat makes it ONLINE, and not every cloud has one: nobody should wait for that.
		"operating_status": "OFFLINE",
		"created_at":       stamp(p.Created, seconds), "updated_at": stamp(p.Updated, seconds),
	}
	maps.Copy(view, more)
	return view
}

func references[T row](rows ...T) []object {
	return mapped(rows, func(r T) object { return object{"id": r.key()} })
}

// lbLabels is what every create and update accepts.
type lbLabels struct {
	Name         optional[string]   `json:"name"`
	Tags         optional[[]string] `json:"tags"`
	AdminStateUp *bool              `json:"admin_state_up"`
}

// lbDescribed adds what members and monitors lack.
type lbDescribed struct {
	lbLabels
	Description optional[string] `json:"description"`
}

func (in *lbLabels) label(p *lbPart) error {
	had := slices.Clone(p.Tags)
	in.Name.assign(&p.Name)
	in.Tags.assign(&p.Tags)
	// The database ignores case, and new tags go in before the old are taken out.
	for _, tag := range p.Tags {
		if slices.ContainsFunc(slices.Concat(had, p.Tags), func(other string) bool { return other != tag && strings.EqualFold(other, tag) }) {
			return &refusal{status: http.StatusInternalServerError, message: "(pymysql.err.IntegrityError) (1062, Duplicate entry '" + p.ID + "-" + tag + "')"}
		}
	}
	p.AdminDown = !orDefault(in.AdminStateUp, !p.AdminDown)
	for _, text := range slices.Concat(p.Tags, []string{p.Name, p.Description}) {
		if utf8.RuneCountInString(text) > 255 {
			return badRequest("Invalid input. Value: '%s'. Value should have a maximum character requirement of 255", text)
		}
	}
	return nil
}

func (in *lbDescribed) label(p *lbPart) error {
	in.Description.assign(&p.Description)
	return in.lbLabels.label(p)
}

// mutable refuses a change to a balancer, or to a child of it, while another is under way.
func (s *state) mutable(p *lbPart) error {
	b, _ := s.balancers.get(p.Balancer)
	switch {
	case b.Status == lbActive:
		return nil
	case b.ID == p.ID:
		return conflict("Invalid state %s of loadbalancer resource %s", b.Status, b.ID)
	}
	return conflict("Load Balancer %s is immutable and cannot be updated.", b.ID)
}

// reload locks a balancer until the change to a part of it is through.
func (s *state) reload(p *lbPart) {
	b, _ := s.balancers.get(p.Balancer)
	if b.Status == lbActive {
		b.Status, b.Updated = pendingUpdate, s.now
		s.balancers.put(b)
	}
	if b.Status == pendingCreate {
		s.after(balancerTime, stepSettleBalancer, b.ID)
	} else {
		s.after(reloadTime, stepSettleBalancer, b.ID)
	}
}
