package simcloud

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/google/uuid"
)

var groupPolicies = []string{"affinity", "anti-affinity", "soft-affinity", "soft-anti-affinity"}

// A serverGroup has a say in where its members are placed only if its policy is anti-affinity.
type serverGroup struct{ ID, Project, User, Name, Policy string }

func (g *serverGroup) key() string               { return g.ID }
func (g *serverGroup) charge() (string, amounts) { return g.Project, amounts{serverGroups: 1} }

func (s *state) serverGroupView(c *call, g *serverGroup) object {
	view := object{
		"id": g.ID, "name": g.Name, "policies": []string{g.Policy}, "metadata": object{},
		"members": mapped(s.servers.where("group", g.ID), (*server).key),
	}
	if c.minor >= 13 {
		view["project_id"], view["user_id"] = g.Project, g.User
	}
	return view
}

func (s *state) createServerGroup(c *call) (any, error) {
	const maxName = 255
	in, err := decode[struct {
		Name     string
		Policies []string
	}](c, "server_group")
	switch {
	case err != nil:
		return nil, err
	case in.Name == "" || len([]rune(in.Name)) > maxName:
		return nil, badRequest("Invalid input for field/attribute name. It must have 1 to 255 characters")
	case len(in.Policies) != 1 || !slices.Contains(groupPolicies, in.Policies[0]) || c.minor < 15 && strings.HasPrefix(in.Policies[0], "soft-"):
		return nil, badRequest("Invalid input for field/attribute policies. Value: %v. It must hold one known policy", in.Policies)
	case c.project == "":
		return nil, policyRefusal("os_compute_api:os-server-groups:create")
	case s.exceeds(c.project, serverGroups, 1):
		return nil, forbidden("Quota exceeded, too many server groups.")
	}
	g := &serverGroup{uuid.NewString(), c.project, c.token.User, in.Name, in.Policies[0]}
	s.serverGroups.put(g)
	return object{"server_group": s.serverGroupView(c, g)}, nil
}

// listServerGroups has no next links: its pages go by offset. Any value of all_projects means yes.
func (s *state) listServerGroups(c *call) (any, error) {
	offset, badOffset := c.count("offset")
	limit, badLimit := c.count("limit")
	if err := cmp.Or(badOffset, badLimit); err != nil {
		return nil, err
	}
	everywhere := c.admin && c.query.Has("all_projects")
	rows := slices.DeleteFunc(s.serverGroups.sorted(), func(g *serverGroup) bool { return !everywhere && g.Project != c.project })
	rows = rows[min(offset, len(rows)):]
	rows = rows[:min(cmp.Or(limit, maxPage), maxPage, len(rows))]
	return object{"server_groups": mapped(rows, func(g *serverGroup) object { return s.serverGroupView(c, g) })}, nil
}

func (s *state) showServerGroup(c *call) (any, error) {
	g, err := s.serverGroup(c, c.PathValue("id"))
	if err != nil {
		return nil, err
	}
	return object{"server_group": s.serverGroupView(c, g)}, nil
}

// deleteServerGroup doesn't mind members.
func (s *state) deleteServerGroup(c *call) (any, error) {
	g, err := s.serverGroup(c, c.PathValue("id"))
	if err == nil {
		s.serverGroups.delete(g.ID)
	}
	return nil, err
}

func (s *state) serverGroup(c *call, id string) (*serverGroup, error) {
	g, ok := s.serverGroups.get(id)
	if !ok || !c.reaches(g.Project) {
		return nil, notFound("Instance group %s could not be found.", id)
	}
	return g, nil
}

// checkServerGroup checks the group that a new server's scheduler hints name, if any.
func (s *state) checkServerGroup(c *call, v *server) error {
	if v.Group == "" {
		return nil
	}
	if _, err := s.serverGroup(c, v.Group); err != nil {
		return badRequest("%s", err)
	}
	if limit := s.limit(v.Project, groupMembers); limit >= 0 && s.servers.count("group", v.Group) >= limit {
		return forbidden("Quota exceeded, too many servers in group")
	}
	return nil
}

// apartFromGroup takes out the zones where a server may not join the rest of its group. Each zone is one host.
func (s *state) apartFromGroup(v *server, open []string) []string {
	if g, ok := s.serverGroups.get(v.Group); !ok || g.Policy != "anti-affinity" {
		return open
	}
	members := s.servers.where("group", v.Group)
	return slices.DeleteFunc(open, func(zone string) bool {
		return slices.ContainsFunc(members, func(other *server) bool { return other.Placed && other.Zone == zone })
	})
}

// hintedGroup reads the scheduler hints, which stand beside the server in the body.
func hintedGroup(c *call) string {
	var in struct {
		Hints struct{ Group string } `json:"os:scheduler_hints"`
	}
	_ = json.Unmarshal(c.peek(), &in) // the next reader refuses a malformed body
	return in.Hints.Group
}
