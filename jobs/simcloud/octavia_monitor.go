package simcloud

import (
	"cmp"
	"math"
	"strings"
)

type monitor struct {
	lbPart
	Pool, Type                           string
	Delay, Timeout, Retries, RetriesDown int
	Method, Path, Codes                  string // of HTTP and HTTPS checks
}

func (m *monitor) charge() (string, amounts) { return m.chargeOne("Health Monitor") }
func (m *monitor) terms() []term             { return append(m.lbPart.terms(), term{"pool", m.Pool}) }

func (m *monitor) view() object {
	view := m.viewWith(object{
		"type": m.Type, "delay": m.Delay, "timeout": m.Timeout, "max_retries": m.Retries, "max_retries_down": m.RetriesDown,
		"http_method": nullable(m.Method), "url_path": nullable(m.Path), "expected_codes": nullable(m.Codes), "pools": []object{{"id": m.Pool}},
	})
	if m.Status != pendingCreate {
		view["operating_status"] = "ONLINE"
	}
	delete(view, "description")
	return view
}

func (s *state) monitorAPI() lbCollection[*monitor] {
	return lbCollection[*monitor]{
		state: s, table: s.monitors, path: "/healthmonitors", noun: "healthmonitor", title: "Health Monitor",
		filters: []string{"type", "pool_id"}, view: (*monitor).view, create: s.createMonitor, update: updateMonitor,
	}
}

// monitorSettings is what both a create and an update may set.
type monitorSettings struct {
	lbLabels
	Delay       *int   `json:"delay"`
	Timeout     *int   `json:"timeout"`
	Retries     *int   `json:"max_retries"`
	RetriesDown *int   `json:"max_retries_down"`
	Method      string `json:"http_method"`
	Path        string `json:"url_path"`
	Codes       string `json:"expected_codes"`
}

type monitorInput struct {
	monitorSettings
	Type string `json:"type"`
}

func (in *monitorSettings) set(m *monitor) error {
	m.Delay, m.Timeout = orDefault(in.Delay, m.Delay), orDefault(in.Timeout, m.Timeout)
	m.Retries, m.RetriesDown = orDefault(in.Retries, m.Retries), orDefault(in.RetriesDown, m.RetriesDown)
	if strings.HasPrefix(m.Type, "HTTP") {
		m.Method, m.Path, m.Codes = cmp.Or(in.Method, m.Method, "GET"), cmp.Or(in.Path, m.Path, "/"), cmp.Or(in.Codes, m.Codes, "200")
		if !strings.HasPrefix(m.Path, "/") {
			return invalidAttribute("url_path", m.Path, "Value must be a valid URL Path string")
		}
	} else {
		for name, value := range map[string]string{"http_method": in.Method, "url_path": in.Path, "expected_codes": in.Codes} {
			if value != "" {
				return badRequest("%s is not a valid option for health monitors of type %s", name, m.Type)
			}
		}
	}
	return cmp.Or(
		in.label(&m.lbPart), between("delay", m.Delay, 0, math.MaxInt32), between("timeout", m.Timeout, 0, math.MaxInt32),
		between("max_retries", m.Retries, 1, 10), between("max_retries_down", m.RetriesDown, 1, 10),
	)
}

func (in *monitorInput) monitor(part lbPart, p *lbPool) (*monitor, error) {
	// The delay and the timeout have no default: -1 has a create without them refused.
	m := &monitor{lbPart: part, Pool: p.ID, Type: in.Type, Delay: -1, Timeout: -1, RetriesDown: 3}
	types := []string{"HTTP", "HTTPS", "PING", "TCP", "TLS-HELLO"}
	if p.Protocol == "UDP" {
		types = []string{"HTTP", "TCP", "UDP-CONNECT"}
	}
	return m, cmp.Or(oneOf("type", m.Type, types...), in.set(m))
}

func (s *state) createMonitor(c *call) (*monitor, error) {
	in, err := decode[struct {
		monitorInput
		Pool string `json:"pool_id"`
	}](c, "healthmonitor")
	p, missing := s.lbPoolAPI().find(c, in.Pool)
	if err := cmp.Or(err, missing); err != nil {
		return nil, err
	}
	m, err := in.monitor(p.child(s.now), p)
	if err = cmp.Or(err, s.mutable(&p.lbPart)); err == nil && s.monitors.count("pool", p.ID) > 0 {
		err = conflict("This pool already has a health monitor")
	}
	return m, cmp.Or(err, s.checkBalancerQuota(p.Project, "Health Monitor", 1))
}

func updateMonitor(c *call, m *monitor) (*monitor, error) {
	in, err := decode[monitorSettings](c, "healthmonitor")
	changed := *m
	return &changed, cmp.Or(err, in.set(&changed))
}
