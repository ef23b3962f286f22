package simcloud

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/google/uuid"
)

type project struct {
	named
	Description string
	Tags        []string
}

func (p *project) key() string   { return p.ID }
func (p *project) terms() []term { return []term{{"name", strings.ToLower(p.Name)}} }

func (p *project) view(c *call) object {
	return object{
		"id": p.ID, "name": p.Name, "description": p.Description, "tags": list(p.Tags), "enabled": true, "options": object{},
		"domain_id": defaultDomain.ID, "parent_id": defaultDomain.ID, "is_domain": false, "links": keystoneLinks(c, "/projects/"+p.ID),
	}
}

func (s *state) createProject(c *call) (any, error) {
	const maxName, maxTag = 64, 255
	in, err := decode[struct {
		Name, Description string
		Domain            string `json:"domain_id"`
		Tags              []string
		Enabled           *bool
		Options           struct{} // the openstack command sends it empty
	}](c, "project")
	if err := cmp.Or(err, checkKeystoneName(in.Name, maxName), checkDomain(in.Domain, http.StatusBadRequest)); err != nil {
		return nil, err
	}
	for i, tag := range in.Tags {
		if tag == "" || len([]rune(tag)) > maxTag || strings.ContainsAny(tag, ",/") || slices.Contains(in.Tags[:i], tag) {
			return nil, badRequest("Invalid input for field 'tags': '%s' is repeated or does not match '^[^,/]{1,255}$'", tag)
		}
	}
	p := &project{named{hexID(uuid.NewString()), strings.TrimSpace(in.Name)}, in.Description, in.Tags}
	switch {
	case isFalse(in.Enabled):
		return nil, badRequest("The simulated cloud has no disabled projects.")
	case s.projects.count("name", strings.ToLower(p.Name)) > 0:
		return nil, conflict("Conflict occurred attempting to store project - it is not permitted to have two projects with either "+
			"the same name or same id in the same domain: name is %s, project id %s.", p.Name, p.ID)
	}
	s.projects.put(p)
	return object{"project": p.view(c)}, nil
}

func (s *state) listProjects(c *call) (any, error) {
	tags := strings.FieldsFunc(c.query.Get("tags"), isComma)
	rows := slices.DeleteFunc(s.projects.sorted(), func(p *project) bool {
		return slices.ContainsFunc(tags, func(tag string) bool { return !slices.Contains(p.Tags, tag) })
	})
	views := mapped(rows, func(p *project) object { return p.view(c) })
	return keystoneList(c, "projects", views, "name", "domain_id", "parent_id", "enabled"), nil
}

// listOwnProjects gives those that the caller can sign in to.
func (s *state) listOwnProjects(c *call) (any, error) {
	rows := slices.DeleteFunc(s.projects.sorted(), func(p *project) bool { return len(s.rolesOf(c.token.User, p.ID)) == 0 })
	return keystoneList(c, "projects", mapped(rows, func(p *project) object { return p.view(c) })), nil
}

func (s *state) showProject(c *call) (any, error) {
	p, err := s.project(c.PathValue("project"))
	if err != nil {
		return nil, err
	}
	return object{"project": p.view(c)}, nil
}

// deleteProject tells no other service, so what the project has there stays. So do its credentials,
// though they no longer sign in.
func (s *state) deleteProject(c *call) (any, error) {
	p, err := s.project(c.PathValue("project"))
	if err != nil {
		return nil, err
	}
	s.grants.deleteWhere("project", p.ID)
	s.projects.delete(p.ID)
	return nil, nil
}

func (s *state) project(id string) (*project, error) {
	p, ok := s.projects.get(id)
	if !ok {
		return nil, notFound("Could not find project: %s.", id)
	}
	return p, nil
}
