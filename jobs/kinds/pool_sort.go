package kinds

import (
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// modelOf is what new servers are made like. A roll that has stopped is held: Slipway's own requests
// do not go on with it, and make more of the oldest server that has worked.
func modelOf(r Resource) (model NewChild, held bool) {
	s, _ := specs[spec.Pool](r)
	if held = r.Action.Tends() && Rolling(r.Stored, r.Children); held {
		hash := s.ConfigHash(r.Stored.Salt)
		for _, child := range r.Children {
			if child.Labels[ConfigHash] != hash && (child.ReadyAt != nil || child.State.Busy() && !child.Doomed) {
				return NewChild{Spec: child.Spec, Labels: child.Labels}, held
			}
		}
	}
	return NewChild{Spec: &s.Server, Labels: map[string]string{ConfigHash: s.ConfigHash(r.Stored.Salt)}}, held
}

func sortServers(r Resource, hash string, held bool) *roll {
	p := new(roll)
	for _, child := range r.Children {
		current, failed := held || child.Labels[ConfigHash] == hash, child.State == models.ResourceFailed
		switch {
		// One that failed in an earlier request is tried again.
		case failed && child.LastRequestID == r.Stored.LastRequestID && (current || child.Doomed):
			p.Failed = child.Resource
		case child.State == models.ResourceDeleting:
			p.leaving++
		case child.Stopped() && child.State == models.ResourceUpdating && current && !r.Stored.Doomed: // on its way back from expiry
			p.making = append(p.making, child)
		case child.Stopped() && !child.Doomed && !r.Stored.Doomed && !child.Lost():
			p.idle = append(p.idle, child)
		case r.Stored.Doomed || !child.Ready() && (failed || child.Lost() || !current):
			p.Remove, p.leaving = append(p.Remove, child.Name), p.leaving+1
		case child.Ready() && (!current || child.Impaired()):
			p.old = append(p.old, child)
		case child.Ready() && !child.State.Busy():
			if p.fresh = append(p.fresh, child); failed {
				p.Resume = append(p.Resume, child.Resource)
			}
		case child.Ready():
			p.fresh, p.changing = append(p.fresh, child), true
		default:
			p.making = append(p.making, child)
		}
	}
	return p
}
