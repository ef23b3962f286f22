package server

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

func (s *Settings) readRoles() error {
	s.policy.IdentityRoles = nil
	for _, role := range s.IdentityRoles {
		if role = strings.TrimSpace(role); strings.EqualFold(role, "admin") {
			return errors.New("--identity-roles: admin cannot be given: in OpenStack, the admin of one project is an admin of the whole cloud")
		} else if role != "" && !slices.Contains(s.policy.IdentityRoles, role) {
			s.policy.IdentityRoles = append(s.policy.IdentityRoles, role)
		}
	}
	if s.policy.IdentityRoles == nil && s.IdentityRoles != nil {
		return errors.New("--identity-roles: must name at least one role, such as member")
	}
	return nil
}

func (s *Settings) readQuota() error {
	var errs []error
	s.policy.IdentityQuota = spec.Amounts{}
	for _, entry := range s.IdentityQuota {
		key, text, _ := strings.Cut(entry, "=")
		key = strings.TrimSpace(key)
		amount, err := strconv.Atoi(strings.TrimSpace(text))
		switch _, twice := s.policy.IdentityQuota[key]; {
		case strings.TrimSpace(entry) == "":
		case err != nil:
			errs = append(errs, fmt.Errorf("--identity-quota: %q is not a key and a whole number, such as vcpus=20", entry))
		case twice:
			errs = append(errs, fmt.Errorf("--identity-quota: %s is given twice", key))
		default:
			s.policy.IdentityQuota[key] = amount
		}
	}
	s.policy.IdentityQuota.Validate(spec.QuotaKeys, func(key, format string, args ...any) {
		errs = append(errs, fmt.Errorf("--identity-quota: %s %s", key, fmt.Sprintf(format, args...)))
	})
	return errors.Join(errs...)
}

func (s *Settings) readVLANs() error {
	var errs []error
	s.policy.VLANs = nil
	for _, text := range s.VLANRange {
		r, err := infra.ParseVLANRange(text)
		for _, other := range s.policy.VLANs {
			if err == nil && other.Physnet == r.Physnet && other.First <= r.Last && r.First <= other.Last {
				err = fmt.Errorf("%s overlaps %s", r, other)
			}
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("--vlan-range: %w", err))
			continue
		}
		s.policy.VLANs = append(s.policy.VLANs, r)
	}
	return errors.Join(errs...)
}

func (s *Settings) readZones() error {
	var errs []error
	s.policy.DNSZones = nil
	for _, text := range s.DNSZones {
		if zone, err := spec.ParseHost(text); err == nil && !slices.Contains(s.policy.DNSZones, zone) {
			s.policy.DNSZones = append(s.policy.DNSZones, zone)
		} else if err != nil && strings.TrimSpace(text) != "" {
			errs = append(errs, fmt.Errorf("--dns-zones: %w", err))
		}
	}
	return errors.Join(errs...)
}
