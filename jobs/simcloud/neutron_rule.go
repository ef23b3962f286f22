package simcloud

// A rule is a security group rule.
type rule struct {
	standard
	match
	BuiltIn bool
}

func (r *rule) charge() (string, amounts) { return r.chargeOne("security_group_rule") }

func (r *rule) terms() []term {
	return r.termsWith(term{"security_group_id", r.Group}, term{"remote_group_id", r.RemoteGroup}, term{"match", r.identity()})
}

func (r *rule) view() object {
	view := r.viewWith(object{
		"security_group_id": r.Group, "direction": r.Direction, "ethertype": r.EtherType, "protocol": nullable(r.Protocol),
		"port_range_min": portNumber(r.Min), "port_range_max": portNumber(r.Max),
		"remote_ip_prefix": nullable(r.RemotePrefix), "normalized_cidr": nil,
		"remote_group_id": nullable(r.RemoteGroup), "remote_address_group_id": nil,
	})
	if prefix, err := parseRemote(r.RemotePrefix); err == nil {
		view["normalized_cidr"] = prefix.Masked()
	}
	if r.BuiltIn {
		view["description"] = nil
	}
	delete(view, "name")
	return view
}

func portNumber(n *int) any {
	if n == nil {
		return nil
	}
	return *n
}

func (s *state) ruleAPI() collection[*rule] {
	return collection[*rule]{
		state: s, table: s.rules,
		indexed: []string{"security_group_id", "remote_group_id"},
		filters: []string{"direction", "ethertype", "protocol", "port_range_min", "port_range_max", "remote_ip_prefix"},
		missing: refusal{kind: "SecurityGroupRuleNotFound", message: "Security group rule %s does not exist"},
		view:    (*rule).view, create: s.createRule, beforeList: s.ensureListedDefault,
		remove: func(r *rule) error {
			s.rules.delete(r.ID)
			return nil
		},
	}
}

func (s *state) createRule(c *call) (*rule, error) {
	in, err := decode[struct {
		standardInput
		match
	}](c, "security_group_rule")
	if err != nil {
		return nil, err
	}
	r := &rule{match: in.match}
	if err := r.normalize(); err != nil {
		return nil, err
	}
	groups := []string{r.Group}
	if r.RemoteGroup != "" {
		groups = append(groups, r.RemoteGroup)
	}
	if err := s.checkGroups(c, groups); err != nil {
		return nil, err
	}
	if r.standard, err = s.admit(c, "security_group_rule", in.standardInput); err != nil {
		return nil, err
	}
	if equal := s.rules.where("match", r.identity()); len(equal) > 0 {
		return nil, conflict("Security group rule already exists. Rule id is %s.", equal[0].ID).as("SecurityGroupRuleExists")
	}
	return r, nil
}
