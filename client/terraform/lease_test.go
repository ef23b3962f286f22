package main

import "testing"

const leased = `
resource "slipway_volume" "data" {
  name    = "data"
  size_gb = 1
  # lease
}
`

func TestALeaseMakesNoDiff(t *testing.T) {
	w := newWorkspace(t)
	w.write(leased, "# lease", `expires_at = "2d"`+"\n locked = true").tofu(done, "apply")
	w.tofu(failed, "destroy").has("locked")
	w.byHand(`{"action": "extend", "expires_at": "9d", "resources": [{"name": "data"}]}`)
	extended := w.resource("data").ExpiresAt
	w.tofu(done, "plan").has("No changes")

	w.write(leased, "# lease", `expires_at = "2d"`).tofu(done, "apply").has("1 changed")
	if data := w.resource("data"); data.ExpiresAt != extended || data.Lock != nil {
		t.Errorf("it expires at %s, not %s, or is locked: %v", data.ExpiresAt, extended, data.Lock)
	}
	// As with a team's default, the portal now has an end that the configuration lacks.
	w.write(leased).tofu(done, "apply")
	w.tofu(done, "plan").has("No changes")
}
