package e2e

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// The provider's other tests are in its own module.
func TestTheTerraformExamplesWork(t *testing.T) {
	t.Parallel()
	needsPrograms(t, "tofu")
	plugins := t.TempDir()
	provider := filepath.Join(plugins, "terraform.local/slipway/slipway/0.1.0", runtime.GOOS+"_"+runtime.GOARCH, "terraform-provider-slipway")
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-C", "../client/terraform", "-o", provider).CombinedOutput(); err != nil {
		t.Fatalf("cannot build the provider: %v\n%s", err, output)
	}
	runExamples(t, "terraform.md", examples{
		// With no other way to install a provider, OpenTofu has no registry to call.
		files: map[string]string{".tofurc": fmt.Sprintf("provider_installation {\n filesystem_mirror {\n path = %q\n }\n}\n", plugins)},
		env:   []string{"TF_CLI_CONFIG_FILE=.tofurc", "TF_CLI_ARGS=-no-color"},
	})
}
