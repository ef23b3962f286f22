package kinds

import "github.com/slipway-portal/slipway/models/infra"

// Declare lists the objects of a resource that has passed its kind's Check, each in its project.
func Declare(r Resource) []Object {
	if r.Deferred {
		return nil
	}
	objects := Of(r.Spec.Kind()).Objects(r)
	r.fillFromOrigin(objects)
	if r.Identity == "" {
		return objects
	}
	for i := range objects {
		o := &objects[i]
		if o.Portal {
			continue
		}
		if role := Of(r.Spec.Kind()).Role; role != "" {
			o.After = append(o.After, infra.NewRef(r.Identity, "role:"+role))
		}
		// The others are built on these, and so need the project through them.
		if o.Home = infra.NewRef(r.Identity, projectKey); len(o.Needs) == 0 && o.PartOf == "" {
			o.Needs = []infra.Ref{infra.NewRef(r.Identity, accessKey)}
		}
		if service := countedBy(o.Params); service != "" {
			o.After = append(o.After, infra.NewRef(r.Identity, quotaKey(service, r.Region)))
		}
	}
	return objects
}

// countedBy is the service whose quota an identity may set for such an object.
func countedBy(params infra.Params) infra.Service {
	switch params.(type) {
	case *infra.Server:
		return infra.Compute
	case *infra.Volume, *infra.VolumeSnapshot:
		return infra.Storage
	case *infra.FloatingIP:
		return infra.Networking
	default:
		return ""
	}
}
