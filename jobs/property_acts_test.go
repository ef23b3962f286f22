package jobs_test

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

var historyNames = []string{"net", "web", "db", "data", "logs", "vm", "app", "lab", "fleet", "www", "files", "sql", "login", "key", "token"}

// environmentNames are those of a history of environments, with a server that may stand on a part of one.
var environmentNames = []string{"shop", "desk", "desk", "guest", "lab"}

// act is one thing that a person does.
func (h *history) act() {
	switch roll := h.dice.IntN(100); {
	case h.paused && roll < 40 || roll < 3:
		h.togglePause()
	case roll < 55 || len(h.requests) == 0:
		h.apply()
	case roll < 67:
		h.submit(intake.Order{Action: models.ActionDelete, Cascade: h.dice.IntN(3) > 0, Items: []intake.Item{{Name: anyOf(h.dice, h.names...)}}})
	case roll < 68:
		h.submit(intake.Order{Action: models.ActionRotate, Items: []intake.Item{{Name: "lab"}}})
	case roll < 70:
		h.submit(intake.Order{Action: models.ActionRepair, Items: []intake.Item{{Name: anyOf(h.dice, h.names...)}}})
	case roll < 72:
		h.submit(acting(anyOf(h.dice, models.ActionStart, models.ActionStop, infra.Reboot, infra.ConsoleLog), anyOf(h.dice, "vm", "app", "desk-server")))
	case roll < 76:
		h.control("cancel", h.Intake.Cancel)
	case roll < 84:
		h.control("roll back", h.Intake.CancelAndRollBack)
	case roll < 92:
		h.control("retry", h.Intake.Retry)
	case roll < 95 && h.mayAbandon:
		h.control("abandon", h.Intake.Abandon)
	case roll < 96:
		h.control("hurry", h.Intake.Hurry)
	default:
		h.meddle()
	}
}

func (h *history) apply() {
	order := intake.Order{AllowReplace: h.dice.IntN(3) == 0, RollBack: h.dice.IntN(3) == 0, Timeout: anyOf(h.dice, 0, 0, 5*time.Second, time.Minute)}
	resources, _ := standing(h.t, h.Portal)
	has := map[string]bool{}
	for _, resource := range resources {
		has[resource.Name] = !resource.Doomed
	}
	// What an item names comes along if the team lacks it, so that most orders are accepted.
	wanted := []string{anyOf(h.dice, h.names...), anyOf(h.dice, h.names...)}
	for i := 0; i < len(wanted); i++ {
		if slices.Index(wanted, wanted[i]) < i {
			continue
		}
		next := h.invent(wanted[i])
		if h.housed && next.Name != "lab" {
			next = within(next)
		}
		order.Items = append(order.Items, next)
		for _, link := range append(next.Spec.Links(), spec.Link{Name: next.Identity}) {
			if name, _, _ := strings.Cut(link.Name, "-"); !has[link.Name] && name != "" {
				wanted = append(wanted, name)
			}
		}
	}
	h.submit(order)
}

func (h *history) invent(name string) intake.Item {
	rarely := func() bool { return h.dice.IntN(5) == 0 }
	switch name {
	case "lab":
		return identity(func(s *spec.Identity) {
			s.Roles, s.Quota = append(anyOf(h.dice, nil, []string{"reader"}), "member", "load-balancer_member"), anyOf(h.dice, nil, spec.Amounts{"vcpus": 15}, spec.Amounts{"volume_gb": 99})
			s.RotateEvery, s.RotationOverlap = anyOf(h.dice, "", "10m"), anyOf(h.dice, "", "5s")
		})
	case "shop":
		return shop(spec.Values{
			"replicas": 1 + h.dice.IntN(2), "database": h.dice.IntN(2) == 0, "bucket": !rarely(), "port": anyOf(h.dice, 80, 8080),
			"flavor": anyOf(h.dice, "m1.tiny", "m1.tiny", "m1.small", "unplaceable"),
		})
	case "desk":
		return desk(spec.Values{
			"data_gb": 1 + h.dice.IntN(3), "ssh_from": anyOf(h.dice, "0.0.0.0/0", "192.0.2.0/24"), "flavor": anyOf(h.dice, "m1.small", "m1.small", "m1.tiny", "unplaceable"),
		})
	case "guest":
		return server(name, func(s *spec.Server) { s.Network = "desk-net" })
	case "fleet":
		return pool(h.dice.IntN(3), func(s *spec.Pool) {
			s.Server.SecurityGroups, s.Server.Uses = anyOf(h.dice, nil, []string{"web"}), anyOf(h.dice, nil, []string{"sql"})
			if rarely() {
				unplaceable(s)
			}
		})
	case "www":
		return endpoint(func(s *spec.Endpoint) {
			s.Targets, s.Hosts = anyOf(h.dice, []string{"fleet"}, []string{"fleet", "vm"}, []string{"app"}), anyOf(h.dice, nil, []string{"www.sim.test"})
			s.Public, s.Internal = anyOf(h.dice, nil, &spec.Override{}, &spec.Override{IdleTimeout: "5m"}), anyOf(h.dice, nil, &spec.Override{})
		})
	case "login", "key", "token":
		return credential(name, map[string]string{"login": "sql", "key": "files", "token": "lab"}[name])
	case "files":
		return bucket(spec.Bucket{Binding: anyOf(h.dice, "", spec.WaitForFirstConsumer), Public: rarely()})
	case "sql":
		return item(name, &spec.Database{Flavor: "m1.tiny", SizeGB: 1, Network: "net", Binding: anyOf(h.dice, "", spec.WaitForFirstConsumer)})
	case "net":
		return item(name, &spec.Network{
			CIDR: anyOf(h.dice, "10.1.0.0/24", "10.1.0.0/24", "10.2.0.0/24"), DNS: anyOf(h.dice, nil, []string{"192.0.2.53"}), Routed: new(!rarely()),
			Physical: h.housed && !rarely(),
		})
	case "web", "db":
		rules := []spec.Rule{{Ports: "22"}, {Ports: "443"}, {From: "web"}, {From: "db"}}
		return item(name, &spec.SecurityGroup{Rules: []spec.Rule{anyOf(h.dice, rules...), anyOf(h.dice, rules...)}})
	case "logs":
		if !rarely() {
			return deferred(name, anyOf(h.dice, nil, []string{"zone-a"})...)
		}
		fallthrough
	case "data":
		return volume(name, 1+h.dice.IntN(3))
	default:
		return server(name, func(s *spec.Server) {
			s.Zone, s.PublicIP = "zone-a", h.dice.IntN(2) == 0
			s.SecurityGroups = anyOf(h.dice, nil, []string{"web"}, []string{"web", "db"})
			s.Uses = anyOf(h.dice, nil, nil, []string{"files"}, []string{"sql"})
			s.Volumes = anyOf(h.dice, nil, []string{"data"}, []string{"logs"})
			if s.Flavor = anyOf(h.dice, "m1.small", "m1.small", "m1.medium"); rarely() {
				s.Power = anyOf(h.dice, spec.Stopped, spec.Shelved)
			}
			if rarely() {
				s.SSHKey, s.BootDiskGB = publicKey, 2
			}
			if rarely() {
				s.Flavor = "unplaceable"
			}
		})
	}
}

func (h *history) submit(order intake.Order) {
	request, err := h.Intake.Submit(h.t.Context(), models.System, models.DefaultTeam, order)
	if !h.accepted(err) {
		h.tell("refused: %v", err)
		return
	}
	h.tell("request %d: %s (replace %t, roll back %t, timeout %v)", len(h.requests), request.Title(), order.AllowReplace, order.RollBack, order.Timeout)
	for _, item := range order.Items {
		if text, err := json.Marshal(item.Spec); err == nil && item.Spec != nil {
			h.tell("  %s %s", item.Name, text)
		}
	}
	h.requests = append(h.requests, request)
	h.enter(request, request.ID, order.AllowReplace)
}

func (h *history) control(verb string, do func(context.Context, models.Actor, string, models.Idempotency) (*models.Request, error)) {
	i := max(0, len(h.requests)-1-h.dice.IntN(3))
	request, err := do(h.t.Context(), models.System, h.requests[i].ID, models.Idempotency{})
	if !h.accepted(err) {
		return
	}
	h.tell("%s request %d", verb, i)
	if request.ID != h.requests[i].ID {
		h.tell("request %d: %s", len(h.requests), request.Title())
		h.requests = append(h.requests, request)
	}
	h.enter(request, h.origins[h.requests[i].ID], false)
}

// accepted allows a refusal, but not an error that no person is meant to see.
func (h *history) accepted(err error) bool {
	if err != nil && models.CodeOf(err) == "" {
		h.t.Errorf("intake failed: %v", err)
	}
	return err == nil
}

func (h *history) togglePause() {
	h.paused = !h.paused
	h.tell("paused: %t", h.paused)
	h.MustWrite(h.t, func(tx *models.Tx) error {
		if h.paused {
			return tx.PauseCloud(models.System, jobstest.CloudName)
		}
		return tx.ResumeCloud(models.System, jobstest.CloudName)
	})
}

// meddle deletes something behind Slipway's back.
func (h *history) meddle() {
	_, rows := standing(h.t, h.Portal)
	rows = slices.DeleteFunc(rows, func(row *models.Object) bool {
		return row.State != models.ObjectReady || !slices.Contains([]infra.Type{"security_group_rule", "floating_ip", "keypair", "server"}, row.Type)
	})
	if len(rows) > 0 {
		row := anyOf(h.dice, rows...)
		h.tell("someone deletes %s", row.Title())
		h.Outside(http.MethodDelete, whereabouts[row.Type].path+row.CloudID, "")
	}
}
