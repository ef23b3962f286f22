package api_test

import (
	"testing"

	"github.com/slipway-portal/slipway/models"
)

func TestSSHKeys(t *testing.T) {
	const (
		keys = "/ssh-keys?user=ada"
		key  = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIKAcCyTSo46g4LHCE5X8IF2A1yDTYloUDwDcLiVCNdOP ada@laptop"
	)
	p := newPortal(t)
	p.Member(t, p.Default, "ada", models.Member)
	id := p.call("POST", keys, "\ufeffno-pty "+key+"\r\n", "Content-Type", "text/plain").is(201).has("items.0.name", "ada@laptop").text("items.0.id")
	p.call("POST", keys, `{"name": "laptop", "public_key": "`+key+`"}`).is(201).has("items.0.id", id)
	p.call("POST", keys, "{}").refused(422, "invalid", "public_key")
	p.call("POST", keys, "PuTTY-User-Key-File-3: ssh-rsa\nc2VjcmV0: a\n", "Content-Type", "application/yaml").refused(422, "invalid", "public_key").lacks("c2VjcmV0")

	p.as(models.Viewer).get(keys).has("items.*.name", []any{"laptop"}).has("items.0.public_key", key)
	p.call("DELETE", "/ssh-keys/"+id, "").is(204)
	p.get(keys).has("items", []any{})
}

func TestCountStandsForSeveralResources(t *testing.T) {
	const file = `
- {name: net, kind: network, spec: {cidr: 10.0.0.0/24}}
- {name: data, kind: volume, count: 2, spec: {size_gb: 1}}
- {name: web, kind: server, count: 2, spec: {flavor: m1.small, image: debian-12, network: net, volumes: [data]}}`
	const requests = "/teams/default/requests"
	p := newPortal(t)
	names := []any{"net", "data-1", "data-2", "web-1", "web-2"}
	p.call("POST", requests, file).is(202).has("resources.*.name", names)
	p.get("/teams/default/resources/web-2").has("spec.volumes", []any{"data-2"}).has("spec.network", "net")
	p.call("POST", requests+"?action=delete", file).is(202).has("resources.*.name", names)

	p.call("POST", requests, "{name: a, kind: volume, count: 0, spec: {size_gb: 1}}").refused(422, "invalid", "resources[0].count")
	p.call("POST", requests, "[{name: a, kind: bucket, count: 2}, {name: a-2, kind: bucket}]").refused(422, "invalid", "resources[0].name")
	p.call("POST", requests, "[{name: a, kind: bucket, count: 2}, {name: b, kind: volume, count: 2, spec: {size_gb: 1, type: none}}]").
		refused(422, "invalid", "resources[1].spec.type")
	p.call("PUT", "/teams/default/resources/a", "{kind: bucket, count: 2}").refused(422, "invalid", "count")
}
