package simcloud

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

const (
	ingress, egress = "ingress", "egress"
	maxPort         = 65535
)

var (
	etherTypes      = []string{"IPv4", "IPv6"}
	protocolNumbers = map[string]int{
		"icmp": 1, "igmp": 2, "ipip": 4, "tcp": 6, "udp": 17, "dccp": 33, "gre": 47, "esp": 50, "ah": 51,
		"ipv6-icmp": 58, "icmpv6": 58, "ospf": 89, "vrrp": 112, "sctp": 132, "udplite": 136,
	}
	portProtocols = []int{6, 17, 33, 132, 136}
	icmpProtocols = []int{1, 58}
)

// A match is the traffic that a rule lets through.
type match struct {
	Group        string `json:"security_group_id"`
	Direction    string `json:"direction"`
	EtherType    string `json:"ethertype"`
	Protocol     string `json:"protocol"`
	Min          *int   `json:"port_range_min"`
	Max          *int   `json:"port_range_max"`
	RemotePrefix string `json:"remote_ip_prefix"`
	RemoteGroup  string `json:"remote_group_id"`
}

// identity is equal for rules that Neutron takes for the same: "6" is "tcp" and 0.0.0.0/0 is no
// prefix, yet 10.0.0.5/8 is not 10.0.0.0/8.
func (m *match) identity() string {
	prefix := m.RemotePrefix
	if prefix == "0.0.0.0/0" || prefix == "::/0" {
		prefix = ""
	}
	protocol, _ := m.protocolNumber()
	return fmt.Sprintln(m.Group, m.Direction, m.EtherType, protocol, portNumber(m.Min), portNumber(m.Max), prefix, m.RemoteGroup)
}

// protocolNumber is -1 for any protocol.
func (m *match) protocolNumber() (number int, ok bool) {
	if m.Protocol == "" {
		return -1, true
	}
	if number, ok := protocolNumbers[m.Protocol]; ok {
		return number, true
	}
	number, err := strconv.Atoi(m.Protocol)
	return number, err == nil && number >= 0 && number <= 255
}

// normalize checks a match and puts it in the form that Neutron stores.
func (m *match) normalize() error {
	m.EtherType, m.Protocol = cmp.Or(m.EtherType, "IPv4"), strings.ToLower(m.Protocol)
	if m.Direction != ingress && m.Direction != egress {
		return badRequest("Invalid input for direction. Reason: %s is not in valid_values.", m.Direction)
	}
	if !slices.Contains(etherTypes, m.EtherType) {
		return badRequest("Invalid input for ethertype. Reason: %s is not in valid_values.", m.EtherType)
	}
	return cmp.Or(m.normalizePorts(), m.normalizeRemote())
}

func (m *match) normalizePorts() error {
	protocol, ok := m.protocolNumber()
	switch {
	case !ok:
		return badRequest("Security group rule protocol %s not supported.", m.Protocol).as("SecurityGroupRuleInvalidProtocol")
	case m.Min == nil && m.Max == nil, slices.Contains(icmpProtocols, protocol): // for ICMP they are type and code
		return nil
	case m.Protocol == "":
		return badRequest("Must also specify protocol if port range is given.").as("SecurityGroupProtocolRequiredWithPorts")
	case !slices.Contains(portProtocols, protocol):
		return badRequest("Port cannot be specified for protocol %s.", m.Protocol).as("SecurityGroupInvalidProtocolForPort")
	case m.Min == nil || m.Max == nil || *m.Min > *m.Max:
		return badRequest("For TCP/UDP protocols, port_range_min must be <= port_range_max").as("SecurityGroupInvalidPortRange")
	case *m.Min < 1 || *m.Max > maxPort:
		return badRequest("Invalid value for port %d-%d", *m.Min, *m.Max).as("SecurityGroupInvalidPortValue")
	case *m.Min == 1 && *m.Max == maxPort:
		m.Min, m.Max = nil, nil
	}
	return nil
}

func (m *match) normalizeRemote() error {
	if m.RemotePrefix == "" {
		return nil
	}
	prefix, err := parseRemote(m.RemotePrefix)
	switch {
	case err != nil:
		return badRequest("'%s' is not a valid CIDR.", m.RemotePrefix).as("InvalidCIDR")
	case m.RemoteGroup != "":
		return badRequest("Only one of remote_ip_prefix or remote_group_id or remote_address_group_id may be provided.").
			as("SecurityGroupMultipleRemoteEntites")
	case prefix.Addr().Is4() != (m.EtherType == "IPv4"):
		return badRequest("Conflicting value ethertype %s for CIDR %s", m.EtherType, prefix).as("SecurityGroupRuleParameterConflict")
	}
	m.RemotePrefix = prefix.String()
	return nil
}

// parseRemote reads a CIDR or a single address.
func parseRemote(s string) (netip.Prefix, error) {
	if a, err := netip.ParseAddr(s); err == nil {
		return a.Prefix(a.BitLen())
	}
	return netip.ParsePrefix(s)
}
