package form

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/slipway-portal/slipway/models/spec"
)

func parse(t *testing.T, f *Form, text string) Values {
	t.Helper()
	var data map[string]any
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&data); err != nil {
		t.Fatal(err)
	}
	values := Values{}
	for name, attribute := range f.types {
		values[name] = Typed(attribute, data[name])
	}
	return values
}

func want(t *testing.T, f *Form, got Values, text string) {
	t.Helper()
	for name, value := range parse(t, f, text) {
		if diff := cmp.Diff(Plain(value), Plain(got[name])); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestARefreshRewritesOnlyWhatHasChanged(t *testing.T) {
	for name, test := range map[string]struct {
		kind             spec.Kind
		state, now, want string
	}{
		"nothing": {
			spec.KindNetwork, `{"cidr": " 10.0.0.0/24", "dns": []}`, `{"cidr": "10.0.0.0/24", "routed": true}`, `{"cidr": " 10.0.0.0/24", "dns": []}`,
		},
		"one rule of two": {
			spec.KindSecurityGroup, `{"rules": [{"ports": "22-22"}, {"ports": "80"}]}`, `{"rules": [{"ports": "22"}, {"ports": "81"}]}`,
			`{"rules": [{"ports": "22-22"}, {"ports": "81"}]}`,
		},
		"a field, but not the default that followed from it": {
			spec.KindEndpoint, `{"targets": ["a"], "port": 80}`, `{"targets": ["a"], "port": 8080, "target_port": 80}`,
			`{"targets": ["a"], "port": 8080, "target_port": 80}`,
		},
		"a key that the state does not have in the open": {
			spec.KindEnvironment, `{"blueprint": "b", "overrides": {"vm": {"zone": "a"}}}`,
			`{"blueprint": "b", "parameters": {"password": "p"}, "overrides": {"vm": {"zone": "b", "user_data": "u"}}}`,
			`{"blueprint": "b", "overrides": {"vm": {"zone": "b"}},
			  "sensitive_parameters": {"password": "p"}, "sensitive_overrides": {"vm": {"user_data": "u"}}}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := Of(test.kind)
			state := parse(t, f, test.state)
			want(t, f, f.Refresh(state, f.Define(state), f.Define(parse(t, f, test.now))), test.want)
		})
	}
}

func TestAPlanKeepsOnlyWhatMeansTheSame(t *testing.T) {
	const imported = `{"targets": ["a"], "port": 80, "target_port": 80, "protocol": "http", "internal": {}, "hosts": []}`
	for name, test := range map[string]struct{ state, config, want string }{
		"defaults that are left out": {imported, `{"targets": [" a"], "port": 80, "protocol": "HTTP"}`, imported},
		"defaults that have moved":   {imported, `{"targets": ["a"], "port": 22, "public": {}}`, `{"targets": ["a"], "port": 22, "public": {}, "hosts": []}`},
		"fields that are removed": {
			`{"targets": ["a"], "port": 80, "target_port": 81, "public": {"idle_timeout": "5m"}, "labels": {"a": "b"}}`,
			`{"targets": ["a"], "port": 80, "public": {}}`, `{"targets": ["a"], "port": 80, "public": {}}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := Of(spec.KindEndpoint)
			want(t, f, f.Plan(parse(t, f, test.config), parse(t, f, test.state)), test.want)
		})
	}
}
