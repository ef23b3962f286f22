package kinds

import (
	"errors"
	"slices"

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

var bucketKind = Kind{
	Timeouts: minutes(15, 15, 30), Check: checkBucket, Objects: bucketObjects, Outputs: bucketOutputs, Credentials: bucketCredentials,
}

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
