package jobs_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

func TestAServersMetadataFollowsWhatItUses(t *testing.T) {
	m := tenanted(t, network(), database(nil), bucket(spec.Bucket{}), using("db", "files"))
	path := "/compute/v2.1/servers/" + m.id("vm/server") + "/metadata"
	m.byHand(http.MethodPost, path, `{"metadata": {"theirs": "stays"}}`)
	files := m.Resource("files").Outputs
	want := map[string]any{
		"theirs": "stays", "uses.files.kind": "bucket", "uses.files.url": files["url"], "uses.files.container": files["container"], "uses.files.region": "RegionOne",
		"uses.db.kind": "database", "uses.db.host": m.Resource("db").Outputs["host"], "uses.db.port": "3306", "uses.db.database": "app", "uses.db.user": "app",
	}
	wantEqual(t, want, m.Outside(http.MethodGet, path, ""))

	m.byHand(http.MethodDelete, path+"/uses.db.host", "")
	m.sweep()
	wantEqual(t, want, m.Outside(http.MethodGet, path, ""))

	// A lost database is made again at another address, and the server stays.
	m.byHand(http.MethodDelete, "/database/v1.0/{project}/instances/"+m.id("db/database"), "")
	m.byHand(http.MethodPost, "/network/v2.0/ports", `{"port": {"network_id": "`+m.id("net/network")+`"}}`)
	m.sweep()
	wantResources(t, m.Portal, "db degraded, files ready, net ready, vm ready")
	m.Succeed(m.repair("db"))
	want["uses.db.host"] = m.Resource("db").Outputs["host"]
	wantEqual(t, want, m.Outside(http.MethodGet, path, ""))

	m.refusal(models.System, intake.Order{Action: models.ActionDelete, Items: []intake.Item{{Name: "db"}}}, models.CodeInUse, "vm")
	m.Succeed(m.Apply(using()))
	wantEqual(t, map[string]any{"theirs": "stays"}, m.Outside(http.MethodGet, path, ""))
	m.Succeed(m.Delete("db", "files"))
}

func TestDeferredDatabasesAndBucketsFollowTheirFirstServer(t *testing.T) {
	files := bucket(spec.Bucket{Binding: spec.WaitForFirstConsumer})
	files.Region = "RegionTwo"
	m := tenanted(t, network(), files, database(func(s *spec.Database) { s.Binding = spec.WaitForFirstConsumer }))
	m.RunFor(time.Minute)
	if wantResources(t, m.Portal, "db deferred, files deferred, net ready"); m.Cloud.Census()["container"]+m.Cloud.Census()["database_instance"] > 0 {
		t.Fatalf("the cloud holds %v", m.Cloud.Census())
	}
	m.Succeed(m.Apply(server("vm", func(s *spec.Server) { s.Zone, s.Uses = "zone-b", []string{"db", "files"} })))
	port := m.Outside(http.MethodGet, "/network/v2.0/ports?name=trove-"+m.id("db/database"), "")
	if port["device_owner"] != "compute:zone-b" || m.Resource("files").Outputs["region"] != "RegionOne" || audit(t, m.Portal, nil) != nil {
		t.Errorf("the database has %v, the bucket %v, and the audit %v", port, m.Resource("files").Outputs, audit(t, m.Portal, nil))
	}
	m.Succeed(m.Delete("vm"))
	wantResources(t, m.Portal, "db ready, files ready, net ready")
}

func TestAServerUsesABucketInAnotherRegion(t *testing.T) {
	files := bucket(spec.Bucket{})
	files.Region = "RegionTwo"
	vm := using("files")
	m := tenanted(t, network(), files, vm)
	if has := m.Outside(http.MethodGet, "/compute/v2.1/servers/"+m.id("vm/server")+"/metadata", ""); !mentions(has["uses.files.url"], "/TWO_") {
		t.Errorf("metadata = %v", has)
	}
}

func TestAPoolsServersShareOneDeferredDatabase(t *testing.T) {
	fleet := pool(2, func(s *spec.Pool) { s.Server.Uses = []string{"db"} })
	m := tenanted(t, network(), database(func(s *spec.Database) { s.Binding = spec.WaitForFirstConsumer }), fleet)
	if m.Cloud.Census()["database_instance"] != 1 || m.Resource("db").Placement == nil || audit(t, m.Portal, nil) != nil {
		t.Errorf("the cloud holds %v, and the audit finds %v", m.Cloud.Census(), audit(t, m.Portal, nil))
	}
	m.Succeed(m.Delete(fleet.Name, "db"))
}
