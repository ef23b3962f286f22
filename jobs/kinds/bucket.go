package kinds

import (
	"errors"
	"slices"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

func bucketObjects(r Resource) []Object {
	s, _ := specs[spec.Bucket](r)
	return []Object{{Key: "bucket", Label: "bucket", Params: &infra.Container{Public: s.Public, QuotaGB: s.QuotaGB}, Holds: "all that is in it"}}
}

func bucketOutputs(seen map[string]infra.Seen) map[string]string {
	return infra.BucketAddress(seen["bucket"])
}

func bucketCredentials(r Resource) []Credential {
	return soleCredential(r, infra.BucketAddress, "temp_url_key")
}

// soleCredential is the secret of a resource's main object, with that object's address.
func soleCredential(r Resource, address func(infra.Seen) map[string]string, secretField string) []Credential {
	i := slices.IndexFunc(r.Rows, func(row *models.Object) bool { return row.Key() == string(r.Spec.Kind()) && row.Serves() })
	if i < 0 {
		return nil
	}
	row := r.Rows[i]
	fields := address(infra.Seen{ID: row.CloudID, Facts: row.Facts})
	fields[secretField] = row.Secret.Reveal()
	return []Credential{{Serial: 1, IssuedAt: *row.ReadyAt, Fields: fields}}
}

func checkBucket(r Resource, report Report) {
	s, _ := specs[spec.Bucket](r)
	hasSwift := func(region string) bool { return !r.Cloud.Inventory(region).Lacks(infra.Buckets) }
	if s.Deferral() != nil && slices.ContainsFunc(r.Cloud.RegionNames, hasSwift) {
		return // its region is its consumer's, and is checked with that
	}
	if r.requires(infra.Buckets, "buckets", "", report) && r.Inventory.SwiftRefuses && r.Identity == "" && r.Was == nil {
		report("", errors.New("the cloud's object store is closed to Slipway's account, which may lack a role: ask the cloud's operator"))
	}
}
