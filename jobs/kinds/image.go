package kinds

import (
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

const imageKey = string(spec.KindImage)

var imageKind = Kind{
	Timeouts: minutes(60, 15, 15), Objects: imageObjects,
	Check:   func(r Resource, report Report) { r.requires(infra.Images, "images", "", report) },
	Outputs: func(seen map[string]infra.Seen) map[string]string { return imageOutputs("image_id", seen[imageKey]) },
}

func imageObjects(r Resource) []Object {
	s, _ := specs[spec.Image](r)
	return []Object{{
		Key: imageKey, Label: "image", Holds: "the file that was fetched",
		Params: &infra.FetchedImage{URL: s.URL, DiskFormat: s.DiskFormat, MinDiskGB: s.MinDiskGB, MinRAMMB: s.MinRAMMB, User: s.User},
	}}
}
