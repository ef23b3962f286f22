package kinds

import (
	"fmt"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

func poolForecast(r Resource) string {
	s, was := specs[spec.Pool](r)
	if r.Stored == nil {
		return fmt.Sprintf("It starts with %s.", servers(s.Size(0)))
	}
	size, before := s.Size(r.Stored.Scale), was.Size(r.Stored.Scale)
	forecast := fmt.Sprintf("It keeps %s.", servers(size))
	if size != before {
		forecast = fmt.Sprintf("It goes from %d to %s.", before, servers(size))
	}
	// One that is not at rest may have servers of any earlier spec.
	if s.ConfigHash("") != was.ConfigHash("") || r.Stored.State != models.ResourceReady {
		return forecast + " Each that has another spec is replaced, and loses what is on its disk."
	}
	return forecast + " None is replaced."
}

func servers(n int) string {
	if n == 1 {
		return "1 server"
	}
	return fmt.Sprintf("%d servers", n)
}
