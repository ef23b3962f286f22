package web

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

type endpointForm struct{}

// endpointField finds, in a fault's location, a control that is inside another field.
var endpointField = regexp.MustCompile(`^(public|internal|catalog)\.\w+`)

func (endpointForm) purpose() string {
	return "One address for many servers: a load balancer that checks their health, with names in DNS if you like."
}

func (endpointForm) service() infra.Service { return infra.Balancers }

func (endpointForm) suggest(e *editor) {
	e.Del("targets")
	if targets := e.targetOptions(); len(targets) > 0 {
		e.Set("targets", targets[0].value)
	}
	e.Set("port", e.or("port", "80"))
	e.tick("public", e.canRoute())
	e.tick("internal", !e.canRoute())
	e.Del("public.provider")
	e.Del("internal.provider")
}

func (endpointForm) fill(e *editor) {
	s := storedSpec[spec.Endpoint](e)
	e.Values["targets"] = s.Targets
	e.Set("port", strconv.Itoa(s.Port))
	if s.TargetPort != s.Port {
		e.Set("target_port", strconv.Itoa(s.TargetPort))
	}
	if s.Protocol != spec.UsualProtocol(s.Port) { // else it goes on following the port
		e.Set("protocol", s.Protocol)
	}
	e.Set("hosts", strings.Join(s.Hosts, "\n"))
	e.fillSide("public", s.Public)
	e.fillSide("internal", s.Internal)
	if s.Catalog != nil {
		e.Set("catalog.type", s.Catalog.Type)
		e.Set("catalog.name", s.Catalog.Name)
		e.Set("catalog.path", s.Catalog.Path)
	}
}

func (e *editor) fillSide(side string, o *spec.Override) {
	if e.tick(side, o != nil); o == nil {
		return
	}
	for name, value := range map[string]string{
		"source_ranges": strings.Join(o.SourceRanges, ", "), "session_affinity": o.SessionAffinity, "idle_timeout": o.IdleTimeout,
		"provider": o.Provider, "url": o.URL, "description": o.Description, "labels": strings.Join(labelLines(o.Labels), "\n"),
	} {
		e.Set(side+"."+name, value)
	}
}

func (endpointForm) read(e *editor, d *draft) error {
	s := storedSpec[spec.Endpoint](e)
	s.Targets, s.Protocol, s.Hosts = inOrderOf(s.Targets, e.Values["targets"]), e.Get("protocol"), e.words("hosts")
	s.Port, s.TargetPort = e.port(d, "port"), e.port(d, "target_port")
	if s.Public, s.Internal = e.readSide(d, "public", s.Public), e.readSide(d, "internal", s.Internal); s.Public == nil && s.Internal == nil {
		d.faults.Add(ownItem+"spec.internal", "Tick at least one of the two addresses")
	}
	if catalog := (spec.Catalog{Type: e.or("catalog.type", ""), Name: e.or("catalog.name", ""), Path: e.or("catalog.path", "")}); catalog != (spec.Catalog{}) {
		s.Catalog = &catalog
	} else if e.admin {
		s.Catalog = nil
	}
	d.items[0].Spec = &s
	return nil
}

func (e *editor) readSide(d *draft, side string, stored *spec.Override) *spec.Override {
	if !e.Has(side) {
		return nil
	}
	labels := e.labelsIn(d, side+".labels", "spec."+side+".labels", cmp.Or(stored, new(spec.Override)).Labels)
	if len(labels) == 0 {
		labels = nil
	}
	return &spec.Override{
		SourceRanges: e.words(side + ".source_ranges"), SessionAffinity: e.Get(side + ".session_affinity"), IdleTimeout: e.Get(side + ".idle_timeout"),
		Provider: e.Get(side + ".provider"), URL: e.Get(side + ".url"), Description: e.Get(side + ".description"), Labels: labels,
	}
}

// words reads a list with commas, spaces or line breaks between its items.
func (e *editor) words(field string) []string {
	return slices.Collect(strings.FieldsSeq(strings.ReplaceAll(e.Get(field), ",", " ")))
}

// port is 0 if the field is empty.
func (e *editor) port(d *draft, field string) int {
	port, err := strconv.Atoi(e.or(field, "0"))
	if err != nil {
		d.faults.Add(ownItem+"spec."+field, "%q is not a port such as 80", infra.Clip(e.Get(field)))
	}
	return port
}

func (e *editor) targetOptions() (options []option) {
	for _, r := range e.owned[targetList] {
		options = append(options, option{r.Name, r.Name + " (" + noun(r.Kind) + " on " + r.Spec.Links()[0].Name + ")"})
	}
	return options
}

func (e *editor) faultyUnder(prefix string) bool {
	return e.refusal != nil && slices.ContainsFunc(e.refusal.Faults, func(f models.Fault) bool { return strings.HasPrefix(f.Location, prefix) })
}
