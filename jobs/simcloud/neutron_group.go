package simcloud

import (
	"cmp"
	"slices"
	"strings"
)

const defaultGroup = "default"

var errDefaultGroupExists = conflict("Default security group already exists.").as("SecurityGroupDefaultAlreadyExists")

// A group is a security group.
type group struct{ standard }

func (g *group) terms() []term             { return g.termsWith(term{"name", g.Project + g.Name}) }
func (g *group) charge() (string, amounts) { return g.chargeOne("security_group") }

func (g *group) isDefault() bool { return g.Name == defaultGroup }

func (s *state) groupAPI() collection[*group] {
	return collection[*group]{
		state: s, table: s.groups, filters: []string{"name", "shared", "stateful"},
		missing: refusal{kind: "SecurityGroupNotFound", message: "Security group %s does not exist"},
		view:    s.groupView, create: s.createGroup, update: updateGroup,
		mayRemove: s.mayRemoveGroup, remove: s.removeGroup,
		beforeList: s.ensureListedDefault,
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
		return nil, errDefaultGroupExists
	}
	a, err := s.admit(c, "security_group", in.standardInput)
	if err := cmp.Or(err, s.checkNetworkQuota(a.Project, "security_group_rule", len(etherTypes))); err != nil {
		return nil, err
	}
	s.ensureDefaultGroup(a.Project)
	g := &group{a}
	s.addBuiltInRules(g, egress, "")
	return g, nil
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

func (s *state) mayRemoveGroup(c *call, g *group) error {
	if s.ports.count("security_groups", g.ID) > 0 {
		return conflict("Security Group %s in use.", g.ID).as("SecurityGroupInUse")
	}
	if g.isDefault() && !c.admin {
		return conflict("Insufficient rights for removing default security group.").as("SecurityGroupCannotRemoveDefault")
	}
	return nil
}

func (s *state) removeGroup(g *group) error {
	// Rules of other groups that name this one go with it, without a word.
	for _, r := range slices.Concat(s.rules.where("security_group_id", g.ID), s.rules.where("remote_group_id", g.ID)) {
		s.rules.delete(r.ID)
	}
	s.groups.delete(g.ID)
	return nil
}

func updateGroup(c *call, g *group) error {
	in, err := decode[labels](c, "security_group")
	switch {
	case err != nil:
		return err
	case in.Name.given && g.isDefault():
		return conflict("Updating default security group not allowed.").as("SecurityGroupCannotUpdateDefault")
	case strings.EqualFold(in.Name.value, defaultGroup):
		return errDefaultGroupExists
	}
	if err = in.check(); err == nil {
		in.apply(&g.standard)
	}
	return err
}
