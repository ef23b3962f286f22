package cloudconfig

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// value is one setting as it was written.
type value struct {
	text string
	// field and place are how and where it was written, such as OS_PASSWORD and openrc.sh:3.
	field, place string
	// flaw, if set, says why it can't be used and what to do. It matters only if it is needed.
	flaw string
}

func (v value) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %s %s", v.place, v.field, fmt.Sprintf(format, args...))
}

// settings holds values under the names that clouds.yaml has for them, with auth's among the rest.
type settings map[string]value

// renamed maps old names to current ones. Where both are given, the current one counts.
var renamed = map[string]string{
	"tenant_id": "project_id", "tenant_name": "project_name", "auth_plugin": "auth_type", "auth_token": "token",
	"user_name": "username", "default_domain": "default_domain_id",
}

// normalize brings the names in one source up to date, so that sources can be compared.
func (s settings) normalize() settings {
	for _, key := range slices.Collect(maps.Keys(s)) {
		if !s.hasAny(key) {
			continue
		}
		if current, ok := renamed[key]; ok && !s.hasAny(current) {
			s[current] = s[key]
		}
		// Here the openstack command lets the old name win.
		if service, ok := strings.CutSuffix(key, "endpoint_type"); ok {
			s[service+"interface"] = s[key]
		}
	}
	return s
}

// hasAny reports whether any of the keys is given, usable or not.
func (s settings) hasAny(keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return s[key].text != "" || s[key].flaw != "" })
}

// with returns s overlaid by top. A blank value hides nothing.
func (s settings) with(top settings) settings {
	merged := settings{}
	maps.Copy(merged, s)
	for key, v := range top {
		if top.hasAny(key) || !s.hasAny(key) {
			merged[key] = v
		}
	}
	return merged
}

// rivals are sets of keys that decide one thing. A stale OS_PROJECT_ID must not fill in for an
// entry that says project_name: the ID would win, and lead to another project.
var rivals = [][]string{
	{"project_id", "project_name", "trust_id", "system_scope"},
	{"user_id", "username"},
	{"user_domain_id", "user_domain_name", "domain_id", "domain_name", "default_domain_id", "default_domain_name"},
	{"project_domain_id", "project_domain_name", "domain_id", "domain_name", "default_domain_id", "default_domain_name"},
	{"application_credential_id", "application_credential_name"},
	{"verify", "insecure"},
}

// filledFrom returns s, with what it leaves out taken from rest.
func (s settings) filledFrom(rest settings) settings {
	rest = maps.Clone(rest)
	for _, keys := range rivals {
		if s.hasAny(keys...) {
			maps.DeleteFunc(rest, func(key string, _ value) bool { return slices.Contains(keys, key) })
		}
	}
	if method := s.impliedMethod(); method != "" {
		rest["auth_type"] = value{text: authTypes[method][0]} // Nor may the rest change the way of signing in.
	}
	return rest.with(s)
}

// settingName turns OS_AUTH_URL into auth_url.
func settingName(variable string) (string, bool) {
	name, ok := strings.CutPrefix(variable, "OS_")
	return strings.ToLower(name), ok
}

func fromVariables(env map[string]string) settings {
	s := settings{}
	for variable, text := range env {
		if key, ok := settingName(variable); ok {
			// An openrc with Windows line ends leaves them behind when it is sourced.
			s[key] = value{text: strings.TrimRight(text, "\r"), field: variable, place: "environment"}
		}
	}
	return s.normalize()
}
