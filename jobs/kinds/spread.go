package kinds

import (
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

var spreadKind = Kind{
	Timeouts: minutes(15, 15, 15),
	Check:    func(r Resource, report Report) { r.requires(infra.Compute, "servers", "", report) },
	Objects: func(r Resource) []Object {
		s, _ := specs[spec.Spread](r)
		return []Object{{Key: "spread", Label: "spread", Params: &infra.ServerGroup{Strict: !s.BestEffort}}}
	},
	Outputs: func(seen map[string]infra.Seen) map[string]string {
		return map[string]string{"server_group_id": seen["spread"].ID}
	},
}
