package simcloud

import (
	"cmp"
	"slices"
	"strings"
)

const defaultGroup = "default"

// A group is a security group.
type group struct{ standard }

func (g *group) terms() []term             { return g.termsWith() }
func (g *group) charge() (string, amounts) { return g.chargeOne("security_group") }

func (g *group) isDefault() bool { return g.ID == defaultGroupID(g.Project) }

func defaultGroupID(project string) string { return seedID(project + "/" + defaultGroup) }

func (s *state) groupAPI() collection[*group] {
	return collection[*group]{
		state: s, table: s.groups, filters: []string{"name", "shared", "stateful"},
		missing: refusal{kind: "SecurityGroupNotFound", message: "Security group %s does not exist"},
		view:    s.groupView, create: s.createGroup, update: relabel[*group]("security_group"), remove: s.removeGroup,
		beforeList: func(c *call) {
			if c.project != "" {
				s.ensureDefaultGroup(c.project)
			}
		},
	}
}

func (s *state) groupView(g *group) object {
	return g.viewWith(object{
		"stateful": true, "shared": false,
		"security_group_rules": mapped(s.rules.where("security_group_id", g.ID), (*rule).view),
	})
}

func (s *state) createGroup(c *call) (*group, error) {
	in, err := decode[struct {
		standardInput
		Stateful bool `json:"stateful"`
	}](c, "security_group")
	if err != nil {
		return nil, err
	}
	if strings.EqualFold(in.Name.value, defaultGroup) {
		return nil, conflict("Default security group already exists.").as("SecurityGroupDefaultAlreadyExists")
	}
	a, err := s.admit(c, "security_group", in.standardInput)
	if err := cmp.Or(err, s.checkNetworkQuota(c.project, "security_group_rule", len(etherTypes))); err != nil {
		return nil, err
	}
	s.ensureDefaultGroup(c.project)
	g := &group{a}
	s.addBuiltInRules(g, egress, "")
	return g, nil
}

// ensureDefaultGroup returns the ID of a project's default group, which Neutron makes on first need.
func (s *state) ensureDefaultGroup(project string) string {
	id := defaultGroupID(project)
	if _, ok := s.groups.get(id); !ok {
		g := &group{s.newStandard(project)}
		g.ID, g.Name, g.Description = id, defaultGroup, "Default security group"
		s.groups.put(g)
		s.addBuiltInRules(g, egress, "")
		s.addBuiltInRules(g, ingress, id)
	}
	return id
}

func (s *state) addBuiltInRules(g *group, direction, remoteGroup string) {
	for _, etherType := range etherTypes {
		s.rules.put(&rule{
			standard: s.newStandard(g.Project), BuiltIn: true,
			match: match{Group: g.ID, Direction: direction, EtherType: etherType, RemoteGroup: remoteGroup},
		})
	}
}

func (s *state) checkGroups(c *call, ids []string) error {
	for _, id := range ids {
		if _, err := s.groupAPI().find(c, id); err != nil {
			return err
		}
	}
	return nil
}

func (s *state) removeGroup(g *group) error {
	if s.ports.count("security_groups", g.ID) > 0 {
		return conflict("Security Group %s in use.", g.ID).as("SecurityGroupInUse")
	}
	if g.isDefault() {
		return conflict("Insufficient rights for removing default security group.").as("SecurityGroupCannotRemoveDefault")
	}
	// Rules of other groups that name this one go with it, without a word.
	for _, r := range slices.Concat(s.rules.where("security_group_id", g.ID), s.rules.where("remote_group_id", g.ID)) {
		s.rules.delete(r.ID)
	}
	s.groups.delete(g.ID)
	return nil
}
