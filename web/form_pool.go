package web

import (
	"strconv"

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// Values of the field "sizing".
const (
	fixedSize  = "fixed"
	autoscaled = "autoscale"
)

// poolForm is the server's form, and how many there are to be.
type poolForm struct{ serverForm }

func (poolForm) purpose() string {
	return "Identical servers, spread over the zones. Slipway replaces one that is lost, and rolls a change through them."
}

func (f poolForm) suggest(e *editor) {
	f.serverForm.suggest(e)
	e.Del("public_ip")
	e.suggestSizing()
}

// suggestSizing also fills the way of sizing that is not chosen, so that choosing it gives a sound form.
func (e *editor) suggestSizing() {
	for name, value := range map[string]string{
		"sizing": fixedSize, "replicas": "2", "autoscale.min": "2", "autoscale.max": "6", "autoscale.connections_per_server": "100",
	} {
		e.Set(name, e.or(name, value))
	}
}

func (f poolForm) fill(e *editor) {
	f.serverForm.fill(e)
	s := storedSpec[spec.Pool](e)
	e.Set("replicas", strconv.Itoa(s.Size(e.stored.Scale)))
	if a := s.Autoscale; a != nil {
		e.Set("sizing", autoscaled)
		e.Set("autoscale.min", figure(a.Min))
		e.Set("autoscale.max", figure(a.Max))
		e.Set("autoscale.connections_per_server", figure(a.ConnectionsPerServer))
	}
	if s.MaxUnavailable != nil {
		e.Set("max_unavailable", strconv.Itoa(*s.MaxUnavailable))
	}
	e.suggestSizing()
}

func (f poolForm) read(e *editor, d *draft) error {
	err := f.serverForm.read(e, d)
	s := new(spec.Pool)
	if server, ok := d.items[0].Spec.(*spec.Server); ok {
		s.Server = *server
	}
	d.items[0].Spec = s
	if e.Get("sizing") == autoscaled {
		s.Autoscale = &spec.Autoscale{
			Min: e.count(d, "autoscale.min"), Max: e.count(d, "autoscale.max"),
			ConnectionsPerServer: e.count(d, "autoscale.connections_per_server"),
		}
	} else {
		s.Replicas = new(e.count(d, "replicas"))
	}
	if e.or("max_unavailable", "") != "" {
		s.MaxUnavailable = new(e.count(d, "max_unavailable"))
	}
	return err
}

// count reads a whole number that must be given.
func (e *editor) count(d *draft, field string) int {
	n, err := strconv.Atoi(e.or(field, ""))
	if err != nil {
		d.faults.Add(ownItem+"spec."+field, "must be a whole number, not %q", infra.Clip(e.Get(field)))
	}
	return n
}

func poolOutline(s *spec.Pool) string {
	size := counted(s.Size(0), "server")
	if a := s.Autoscale; a != nil {
		size = strconv.Itoa(a.Min) + " to " + counted(a.Max, "server")
	}
	return dotted(size, outline(&s.Server))
}

func (e *editor) anyZone() string {
	if e.kind == spec.KindPool {
		return "Spread over all zones"
	}
	return "That of its volumes, or the cloud's choice"
}
