package authfile_test

import (
	"os/exec"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/slipway-portal/slipway/jobs/intake/authfile"
)

// The region and the address are the cloud's words.
const awkward = `it's "$HOME" #1: <\n>`

var fields = map[string]string{"application_credential_id": "0123", "region_name": awkward}

func TestCloudsYAMLKeepsEverythingText(t *testing.T) {
	var file map[string]map[any]map[string]any
	if err := yaml.Unmarshal(authfile.Write(authfile.CloudsYAML, "true", fields).Content, &file); err != nil {
		t.Fatal(err)
	}
	if entry := file["clouds"]["true"]; entry["region_name"] != awkward || entry["auth"].(map[string]any)["application_credential_id"] != "0123" {
		t.Errorf("read back %v", file)
	}
}

func TestOpenRCClearsAnotherSignIn(t *testing.T) {
	shell := exec.CommandContext(t.Context(), "sh", "-eu")
	shell.Env = []string{"OS_CLOUD=stale", "OS_PROJECT_NAME=stale", "OS_USERNAME=stale", "OS_USER_DOMAIN_NAME=stale", "OS_CACERT=ca.pem"}
	shell.Stdin = strings.NewReader(string(authfile.Write(authfile.OpenRC, "lab", fields).Content) + "env\n")
	out, err := shell.CombinedOutput()
	if env := string(out); err != nil || strings.Contains(env, "stale") || !strings.Contains(env, "OS_REGION_NAME="+awkward) || !strings.Contains(env, "ca.pem") {
		t.Errorf("%v:\n%s", err, env)
	}
}
