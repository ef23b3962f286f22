package spec

import "github.com/slipway-portal/slipway/models/infra"

// Bucket is object storage, reached over HTTP.
type Bucket struct {
	Public        bool `json:"public,omitempty" doc:"Whether anyone who knows an object's URL can read it. Nobody can list them"`
	QuotaGB       int  `json:"quota_gb,omitempty" minimum:"1" doc:"The most that it may hold; no limit unless set"`
	PurgeOnDelete bool `json:"purge_on_delete,omitempty" doc:"Whether a delete takes its objects along. If not, the delete waits until it is empty"`

	Binding        string   `json:"binding,omitempty" enum:"immediate,wait_for_first_consumer" doc:"Whether it is made at once, or in the region of the first server that uses it"`
	AllowedRegions []string `json:"allowed_regions,omitempty" doc:"Where it may go, if it waits; anywhere unless set"`
}

// Kind implements Spec.
func (*Bucket) Kind() Kind { return KindBucket }

// Links implements Spec.
func (*Bucket) Links() []Link { return nil }

// Validate implements Spec.
func (b *Bucket) Validate(report Report) {
	diskSize(report, "quota_gb", b.QuotaGB)
	b.waiting().validate(report, &b.Binding, "")
}

// Deferral is nil if it is made at once.
func (b *Bucket) Deferral() *Deferral { return b.waiting().when(b.Binding) }

func (b *Bucket) waiting() Deferral {
	return Deferral{Service: infra.Buckets, ByRegion: true, Allowed: b.AllowedRegions}
}

// Purges reports whether deleting a resource of this spec is to delete what it holds. That is read
// from the spec and not from an object's params, so that it also frees a delete which has been sent.
func Purges(s Spec) bool {
	bucket, ok := s.(*Bucket)
	return ok && bucket.PurgeOnDelete
}
