package contract

import (
	"net/http"
	"testing"
)

func (c *cloud) rule(group reply, fields obj) reply {
	c.Helper()
	return c.neutron.post("/security-group-rules", obj{
		"security_group_rule": over(obj{"security_group_id": group.id(), "direction": "ingress"}, fields),
	})
}

func TestSecurityGroups(t *testing.T) {
	onBoth(t, func(c *cloud) {
		builtIn := obj{"direction": "egress", "protocol": nil, "remote_ip_prefix": nil, "port_range_min": nil, "description": nil}
		group := c.group().has(obj{"stateful": true, "security_group_rules": arr{builtIn, builtIn}})
		c.neutron.post("/security-groups", obj{"security_group": obj{"name": "default"}}).
			neutronError(http.StatusConflict, "SecurityGroupDefaultAlreadyExists")

		// A rule goes with the group that it names, too.
		peer := c.group()
		rule := "/security-group-rules/" + c.rule(group, obj{"remote_group_id": peer.id()}).is(http.StatusCreated).text("security_group_rule.id")
		c.neutron.delete(peer.path).is(http.StatusNoContent)
		c.neutron.get(rule).neutronError(http.StatusNotFound, "SecurityGroupRuleNotFound")
		c.neutron.get(peer.path).neutronError(http.StatusNotFound, "SecurityGroupNotFound")
		c.rule(peer, nil).neutronError(http.StatusNotFound, "SecurityGroupNotFound")

		c.neutron.delete("/security-group-rules/" + group.text("security_group_rules.0.id")).is(http.StatusNoContent)
		c.neutron.get("/security-group-rules?security_group_id=" + group.id()).has(obj{"security_group_rules": arr{builtIn}})
	})
}

func TestEqualRules(t *testing.T) {
	onBoth(t, func(c *cloud) {
		group := c.group()
		ssh := func(fields obj) reply {
			return c.rule(group, over(obj{"protocol": "tcp", "port_range_min": 22, "port_range_max": 22, "remote_ip_prefix": "10.0.0.5/8"}, fields))
		}
		first := ssh(obj{"description": c.name}).is(http.StatusCreated).in("security_group_rule").
			has(obj{"ethertype": "IPv4", "remote_ip_prefix": "10.0.0.5/8", "normalized_cidr": "10.0.0.0/8", "port_range_max": 22})
		c.neutron.get("/security-group-rules?description=" + c.name).has(obj{"security_group_rules": arr{obj{"id": first.id()}}})

		ssh(obj{"protocol": "6"}).refused(http.StatusConflict, obj{"NeutronError": obj{"type": "SecurityGroupRuleExists", "message": holding(first.id())}})
		ssh(obj{"remote_ip_prefix": "10.0.0.0/8"}).is(http.StatusCreated)
		c.rule(group, obj{"direction": "egress", "remote_ip_prefix": "0.0.0.0/0"}).neutronError(http.StatusConflict, "SecurityGroupRuleExists")

		// Neutron stores these in another form than they were given.
		ssh(obj{"protocol": "TCP", "remote_ip_prefix": "10.1.1.1"}).in("security_group_rule").has(obj{"protocol": "tcp", "remote_ip_prefix": "10.1.1.1/32"})
		ssh(obj{"port_range_min": 1, "port_range_max": 65535}).in("security_group_rule").has(obj{"port_range_min": nil, "port_range_max": nil})

		for kind, fields := range map[string]obj{
			"SecurityGroupInvalidPortRange":          {"port_range_min": 23},
			"SecurityGroupInvalidPortValue":          {"port_range_min": 0},
			"SecurityGroupProtocolRequiredWithPorts": {"protocol": nil},
			"SecurityGroupInvalidProtocolForPort":    {"protocol": "gre"},
			"SecurityGroupRuleInvalidProtocol":       {"protocol": "smoke"},
			"SecurityGroupRuleParameterConflict":     {"remote_ip_prefix": "::/0"},
			"SecurityGroupMultipleRemoteEntites":     {"remote_group_id": group.id()},
			"InvalidCIDR":                            {"remote_ip_prefix": "anywhere"},
			"HTTPBadRequest":                         {"direction": "sideways"},
		} {
			ssh(fields).neutronError(http.StatusBadRequest, kind)
		}
	})
}
