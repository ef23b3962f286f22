package spec

import (
	"bytes"
	"encoding/json"
)

// maxValuesBytes leaves room for a few servers' user data.
const maxValuesBytes = 256 << 10

// Environment is an instance of a blueprint: the resources that it lists, made and changed as one.
type Environment struct {
	Blueprint  string `json:"blueprint" example:"workstation" doc:"A blueprint of the catalog. It cannot change"`
	Plan       string `json:"plan,omitempty" doc:"One of the blueprint's plans; its first unless set"`
	Version    string `json:"version,omitempty" doc:"The blueprint's version. Unless set: the one that it has, or the catalog's if it is new. Give the catalog's to upgrade"`
	Parameters Values `json:"parameters,omitempty" secret:"true" doc:"As the blueprint's schema has them. Viewers never get them"`
	Overrides  Values `json:"overrides,omitempty" secret:"true" doc:"Fields of its resources' specs, by resource, as far as the blueprint lists them. Viewers never get them"`
}

// Values is a JSON object of any shape. Its numbers are json.Number, so that none changes in being stored.
type Values map[string]any

// UnmarshalJSON implements json.Unmarshaler.
func (v *Values) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode((*map[string]any)(v))
}

// Kind implements Spec.
func (*Environment) Kind() Kind { return KindEnvironment }

// Links implements Spec. Those of its parts are their own.
func (*Environment) Links() []Link { return nil }

// Validate implements Spec. All that depends on the blueprint is left to that.
func (e *Environment) Validate(report Report) {
	requiredName(report, "blueprint", &e.Blueprint)
	cloudName(report, "plan", &e.Plan, false)
	cloudName(report, "version", &e.Version, false)
	e.Parameters.validate(report, "parameters")
	e.Overrides.validate(report, "overrides")
}

// validate gives the values the Go types that they will have when they are read back.
func (v *Values) validate(report Report, field string) {
	encoded, err := json.Marshal(v)
	if *v = nil; err == nil {
		err = v.UnmarshalJSON(encoded)
	}
	switch {
	case err != nil:
		report(field, "must be plain data: %v", err)
	case len(encoded) > maxValuesBytes:
		report(field, "is %d bytes long as JSON; the most is %d", len(encoded), maxValuesBytes)
	case len(*v) == 0:
		*v = nil
	}
}
