package simcloud

import (
	"cmp"
	"maps"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"
)

// standard holds the attributes that all Neutron objects have.
type standard struct {
	ID, Project       string
	Name, Description string
	Created, Updated  time.Time
	Revision          int
}

func (a *standard) key() string           { return a.ID }
func (a *standard) attributes() *standard { return a }

func (a *standard) termsWith(more ...term) []term {
	return append(more, term{"id", a.ID}, term{"description", a.Description}, term{"project_id", a.Project})
}

func (a *standard) chargeOne(name string) (string, amounts) {
	return a.Project, amounts{{Network, name}: 1}
}

func (a *standard) viewWith(more object) object {
	view := object{
		"id": a.ID, "project_id": a.Project, "tenant_id": a.Project, "name": a.Name, "description": a.Description,
		"created_at": stamp(a.Created, secondsZ), "updated_at": stamp(a.Updated, secondsZ),
		"revision_number": a.Revision, "tags": []string{},
	}
	maps.Copy(view, more)
	return view
}

func (s *state) newStandard(project string) standard {
	return standard{ID: uuid.NewString(), Project: project, Created: s.now, Updated: s.now}
}

// labels is the part of an update that all objects accept.
type labels struct {
	Name        optional[string] `json:"name"`
	Description optional[string] `json:"description"`
}

func (l *labels) check() error {
	const maxLength = 255
	for _, text := range []string{l.Name.value, l.Description.value} {
		if utf8.RuneCountInString(text) > maxLength {
			return badRequest("Invalid input. Reason: '%s' exceeds maximum length of %d.", text, maxLength)
		}
	}
	return nil
}

func (l *labels) apply(a *standard) {
	l.Name.assign(&a.Name)
	l.Description.assign(&a.Description)
}

// standardInput is the part of a create that all objects accept.
type standardInput struct {
	labels
	ProjectID string `json:"project_id"`
	TenantID  string `json:"tenant_id"`
}

// admit makes the checks that Neutron makes before any create, and returns the new object's attributes.
func (s *state) admit(c *call, name string, in standardInput) (standard, error) {
	if c.project == "" {
		return standard{}, badRequest("Running without keystone AuthN requires that tenant_id is specified")
	}
	project := cmp.Or(in.ProjectID, in.TenantID, c.project)
	if !c.reaches(project) {
		return standard{}, badRequest("Specifying 'project_id' or 'tenant_id' other than the authenticated project in request requires admin privileges")
	}
	a := s.newStandard(project)
	in.apply(&a)
	return a, cmp.Or(in.check(), s.checkNetworkQuota(project, name, 1))
}

// relabel is the update of a type of which only the name and description can change.
func relabel[T neutronRow](name string) func(*call, T) error {
	return func(c *call, r T) error {
		in, err := decode[labels](c, name)
		if err = cmp.Or(err, in.check()); err == nil {
			in.apply(r.attributes())
		}
		return err
	}
}
