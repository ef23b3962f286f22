package jobs

import "github.com/slipway-portal/slipway/jobs/kinds"

// dropSpent has the objects go that only served to make another, and returns the scene as it then is.
func (p *pass) dropSpent(s *scene) (*scene, error) {
	spent := kinds.Of(s.resource.Kind).Spent
	if spent == nil {
		return s, nil
	}
	rows := spent(s.own)
	if len(rows) == 0 {
		return s, nil
	}
	for _, o := range rows {
		if err := p.edit(o, s.resource, func() error {
			o.Wanted = false
			return nil
		}); err != nil {
			return nil, err
		}
	}
	return loadScene(p.tx.Reader, s.resource.ID) // for what holds them
}
