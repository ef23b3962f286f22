package e2e

import "testing"

// The pages of the command line and of Terraform need more, and have tests of their own.
func TestTheExamplesOfTheDocs(t *testing.T) {
	t.Parallel()
	for page, flags := range map[string][]string{
		"broker.md": nil, "leases.md": nil, "limits.md": nil, "networking.md": nil, "servers.md": nil, "snapshots.md": nil,
		"blueprints.md": {"--blueprints", "blueprints"},
		"usage.md":      {"--currency", "EUR", "--prices", "vcpus=0.01,volume_gb=0.08/month"},
	} {
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			runExamples(t, page, examples{flags: flags})
		})
	}
}
