package jobs_test

import (
	"fmt"
	"slices"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// endpoint is "www", in front of the server "vm".
func endpoint(change func(*spec.Endpoint)) intake.Item {
	s := &spec.Endpoint{Targets: []string{"vm"}, Port: 80}
	if change != nil {
		change(s)
	}
	return item("www", s)
}

// balancerExample updates each part, swaps a member, and then replaces all that is under the balancer.
func balancerExample() example {
	tuned := func(protocol string) intake.Item {
		return endpoint(func(s *spec.Endpoint) {
			s.TargetPort, s.Protocol = 8080, protocol
			s.Internal = &spec.Override{SourceRanges: []string{"10.0.0.0/8"}, SessionAffinity: "source_ip", Description: "shop"}
		})
	}
	return example{around: []intake.Item{network(), server("vm", nil)}, forms: []intake.Item{endpoint(nil), tuned("http"), tuned("tcp")}}
}

// namesExample has its public address, its host and its catalog entry follow a change of sides.
func namesExample() example {
	named := func(name string, public, internal *spec.Override) intake.Item {
		return endpoint(func(s *spec.Endpoint) {
			s.Hosts, s.Catalog = []string{"www.sim.test"}, &spec.Catalog{Type: "shop", Name: name, Path: "/" + name}
			s.Public, s.Internal = public, internal
		})
	}
	return example{
		around: []intake.Item{network(), server("vm", nil)},
		spared: infra.Balancers,
		forms: []intake.Item{
			named("v1", &spec.Override{IdleTimeout: "5m"}, &spec.Override{}), named("v2", &spec.Override{}, nil), named("v2", nil, nil),
		},
	}
}

// routesAsAsked is asAsked for what leads to another object's address.
func routesAsAsked(params infra.Params, view map[string]any, rows []*models.Object) bool {
	row := func(ref infra.Ref) *models.Object {
		return rows[slices.IndexFunc(rows, func(o *models.Object) bool { return o.Ref == ref && o.Wanted })]
	}
	switch want := params.(type) {
	case *infra.FloatingIP:
		if want.Port == "" {
			return true // its association says where it leads
		}
		return view["port_id"] == row(want.Port).CloudID || view["port_id"] == row(want.Port).Facts.PortID
	case *infra.Balancer:
		return view["description"] == want.Description && len(view["tags"].([]any)) == 1+len(want.Tags)
	case *infra.Listener:
		ranges, _ := view["allowed_cidrs"].([]any)
		return fmt.Sprint(ranges) == fmt.Sprint(want.SourceRanges) && view["timeout_client_data"] == float64(want.IdleMS) &&
			view["default_pool_id"] == row(want.Pool).CloudID && view["protocol"] == want.Protocol
	case *infra.BalancerPool:
		return (view["session_persistence"] == nil) == (want.Persistence == "") && mentions(view["session_persistence"], want.Persistence)
	case *infra.Member:
		return view["address"] == row(want.Port).Facts.Address && view["protocol_port"] == float64(want.TargetPort) && view["operating_status"] == "ONLINE"
	case *infra.Record:
		return fmt.Sprint(view["records"]) == "["+row(want.Target).Facts.Address+"]"
	case *infra.CatalogService:
		return view["name"] == want.Name
	case *infra.CatalogEndpoint:
		return view["url"] == want.URL.With(row(want.Target).Facts.Address)
	default:
		return true
	}
}
