package blueprint_test

import (
	"strings"
	"testing"

	"github.com/slipway-portal/slipway/jobs/intake/blueprint"
)

// wantMistake edits the sound blueprint with pairs of old and new texts.
func wantMistake(t *testing.T, want string, edits ...string) {
	t.Helper()
	got := ""
	if _, err := blueprint.Read("lab", []byte(strings.NewReplacer(edits...).Replace(sound))); err != nil {
		got = err.Error()
	}
	same(t, want, got)
}

func TestASecretGoesOnlyWhereViewersDoNotSeeIt(t *testing.T) {
	const why = ": ${parameters.token} is writeOnly, and viewers see all of a resource but its user_data"
	wantMistake(t, "lab:27: resources[2].description"+why, "${parameters.note}", "${parameters.note} ${parameters.token}")
	wantMistake(t, "lab:19: resources[0].labels.user_data"+why, "kind: network\n", "kind: network\n    labels: {user_data: \"${parameters.token}\"}\n")
	wantMistake(t, "lab:29: resources[2].spec.flavor"+why, "m1.small", "${parameters.token}")
	wantMistake(t, "lab:32: resources[2].spec.security_groups"+strings.Replace(why, "token", "groups", 1), "items: {", "items: {writeOnly: true, ")
}

func TestAKeywordThatTheSchemaWouldPassOverIsAMistake(t *testing.T) {
	const at = "parameters.properties."
	wantMistake(t, "lab:12: "+at+`token.writeonly: is not a keyword of JSON Schema; did you mean "writeOnly"?`, "writeOnly", "writeonly")
	wantMistake(t, "lab:9: "+at+`gb.min: is not a keyword of JSON Schema; did you mean "minimum"?`, "minimum", "min")
	wantMistake(t, "lab:11: "+at+`groups.items.typ: is not a keyword of JSON Schema; did you mean "type"?`, "items: {type", "items: {typ")
	wantMistake(t, `lab:5: parameters.require: is not a keyword of JSON Schema; did you mean "required"?`, "required", "require")
	wantMistake(t, "", "maxLength: 200", "x-widget: wide, $comment: mine, anyOf: [{const: a}, {not: {enum: [b]}}]")
}

func TestALinkThatNoEnvironmentCouldHaveIsAMistake(t *testing.T) {
	const project = "  - {name: own, kind: identity}\noutputs:"
	wantMistake(t, "lab:32: resources[2].spec.network: net is in the project of own, and vm is in the environment's project: give both the same identity",
		"outputs:", project, "kind: network\n", "kind: network\n    identity: own\n")
	wantMistake(t, "", "outputs:", "  - {name: key, kind: credential, identity: own, spec: {for: own}}\n"+project)
	wantMistake(t, "lab:35: resources[3].spec.volumes[0]: data already belongs to vm",
		"outputs:", "  - {name: twin, kind: server, spec: {flavor: a, image: b, network: net, volumes: [data]}}\noutputs:")
}

func TestALabelThatNoResourceCouldHaveIsAMistake(t *testing.T) {
	wantMistake(t, `lab:19: resources[0].labels: the key "cost centre" must be 1 to 63 letters and digits, with . _ / or - between them`,
		"kind: network\n", "kind: network\n    labels: {cost centre: research}\n")
}
