package e2e

import "testing"

func TestTheExamplesOfBlueprints(t *testing.T) {
	t.Parallel()
	runExamples(t, "blueprints.md", examples{flags: []string{"--blueprints", "blueprints"}})
}

func TestTheExamplesOfServers(t *testing.T) {
	t.Parallel()
	runExamples(t, "servers.md", examples{})
}

func TestTheExamplesOfSnapshots(t *testing.T) {
	t.Parallel()
	runExamples(t, "snapshots.md", examples{})
}

func TestTheExamplesOfNetworking(t *testing.T) {
	t.Parallel()
	runExamples(t, "networking.md", examples{})
}

func TestTheExamplesOfLeases(t *testing.T) {
	t.Parallel()
	runExamples(t, "leases.md", examples{})
}

func TestTheExamplesOfUsage(t *testing.T) {
	t.Parallel()
	runExamples(t, "usage.md", examples{flags: []string{"--currency", "EUR", "--prices", "vcpus=0.01,volume_gb=0.08/month"}})
}

func TestLimitsDocs(t *testing.T) {
	t.Parallel()
	runExamples(t, "limits.md", examples{})
}
