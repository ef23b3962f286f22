package api_test

import (
	"testing"

	"github.com/slipway-portal/slipway/models"
)

func TestAFailureIsRolledBackIfAsked(t *testing.T) {
	p := newPortal(t)
	p.Cloud.SetQuota("compute", "instances", 0)
	request := p.call("POST", requests, "on_failure: rollback\ntimeout: 1m\n"+environment).is(202).
		has("on_failure", "rollback").has("rollback", nil)
	p.Settle()
	rollback := p.get(request.request()).has("state", "failed").has("error.code", "timeout").text("rollback")
	p.get("/requests/"+rollback).has("action", "rollback").has("state", "succeeded").has("undoes", request.text("id"))
	p.get(resources).has("items", []any{})

	p.call("POST", requests, `{action: delete, on_failure: rollback, resources: [{name: net}]}`).refused(422, "invalid", "on_failure")
}

func TestACancelWithRollbackRunsUntilAllIsUndone(t *testing.T) {
	p := newPortal(t)
	request := p.call("POST", requests, environment).is(202).has("on_failure", "keep").request()
	p.WorkSome(6)
	rollback := p.call("POST", request+"/cancel", `{"rollback": true}`).is(202).
		has("state", "running").has("error.code", "cancelled").text("rollback")
	p.call("POST", request+"/cancel", `{"rollback": true}`).is(202).has("rollback", rollback)
	p.Settle()
	p.get(request).has("state", "cancelled").has("rollback", rollback)
	p.get(resources).has("items", []any{})
}

func TestWhatIsKeptCanBeImported(t *testing.T) {
	for name, forget := range map[string][3]string{
		"by its address": {"DELETE", resources + "/data?keep=true", ""},
		"by a file":      {"POST", requests, `{action: delete, keep: true, resources: [{name: data}]}`},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPortal(t)
			p.call("PUT", resources+"/data", volume).is(202)
			p.Settle()
			id := p.get(resources + "/data").text("outputs.volume_id")
			p.call(forget[0], forget[1], forget[2]).is(202).has("keep", true)
			p.Settle()
			p.get(resources).has("items", []any{})

			adoption := `{kind: volume, import: "` + id + `", spec: {size_gb: 1}}`
			p.as(models.Member).call("PUT", resources+"/old", adoption).refused(403, "forbidden")
			p.call("PUT", resources+"/old", adoption).is(202)
			read := p.get(resources+"/old").has("import", id)
			p.as(models.Member).call("PUT", resources+"/old", read.Body.String()).is(202).has("resources.0.change", "none")
		})
	}
}

func TestKeepGoesOnlyWithADelete(t *testing.T) {
	p := newPortal(t)
	p.call("POST", requests, "keep: true\n"+environment).refused(422, "invalid", "keep")
	const joined = "{action: delete, keep: true, resources: [{name: a}]}\n---\n{action: delete, resources: [{name: b}]}"
	p.call("POST", requests, joined).refused(422, "invalid", "keep")
}

// damage records what a sweep would have found of a resource that is one object.
func (p portal) damage(name string, damage models.Damage) {
	p.t.Helper()
	resource := p.Resource(name)
	p.MustWrite(p.t, func(tx *models.Tx) error {
		objects, err := tx.Objects(resource.ID)
		if err != nil {
			return err
		}
		objects[0].Damage = damage
		if err := tx.SaveObject(objects[0]); err != nil {
			return err
		}
		tx.SetResourceState(resource, models.ResourceDegraded, nil)
		return tx.SaveResource(resource)
	})
}

func TestADegradedResourceIsRepaired(t *testing.T) {
	p := newPortal(t)
	const actions = resources + "/data/actions"
	p.call("PUT", resources+"/data", volume).is(202)
	p.Settle()
	p.call("POST", actions, `{"action": "repair"}`).is(200).has("resources.0.change", "none")

	p.damage("data", models.DamageBroken)
	before := p.get(resources+"?state=degraded").has("items.0.drift", []any{"The volume data is in an error state in the cloud."})
	p.call("POST", actions, `{"action": "repair"}`).refused(409, "destructive_change", "resources[0]")
	p.call("POST", actions+"?dry_run=true", `{action: repair, allow_replace: true}`).is(200).has("resources.0.change", "replace")
	p.call("POST", actions, `{action: repair, allow_replace: true, timeout: 1h}`).is(202).has("action", "repair")
	p.Settle()
	p.get(resources+"/data").has("state", "ready").has("drift", []any{}).lacks(before.text("items.0.outputs.volume_id"))
}

func TestAnActionMustBeKnown(t *testing.T) {
	p := newPortal(t)
	p.call("POST", resources+"/data/actions", `{action: explode, timeout: soon}`).refused(422, "invalid", "action", "timeout")
	p.call("POST", resources+"/data/actions", "").refused(422, "invalid", "action")
	p.call("POST", resources+"/data/actions", `{action: repair}`).refused(404, "resource_not_found")
}

func TestARepeatedDeleteOfNothingSparesANamesake(t *testing.T) {
	p := newPortal(t)
	p.call("DELETE", resources+"/data", "", key).is(204)
	p.call("PUT", resources+"/data", volume).is(202)
	p.call("DELETE", resources+"/data", "", key).is(204)
	p.get(resources+"/data").has("state", "pending")
}
