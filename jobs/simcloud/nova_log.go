package simcloud

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
)

// A loggedAction is an entry of a server's action log, which has the newest first.
type loggedAction struct {
	Name, RequestID, User string
	Started               time.Time
	Failed                bool
}

func (s *state) logAction(c *call, v *server, name string) {
	const kept = 100
	entry := loggedAction{Name: name, RequestID: c.header.Get("X-Openstack-Request-Id"), User: c.token.User, Started: s.now}
	v.Log = slices.Insert(v.Log[:min(len(v.Log), kept-1)], 0, entry)
	s.servers.put(v)
}

func (s *state) listActions(c *call) (any, error) {
	v, err := s.server(c)
	if err != nil {
		return nil, err
	}
	c.header.Set("Date", s.now.UTC().Format(http.TimeFormat))
	return object{"instanceActions": mapped(v.Log, func(a loggedAction) object {
		view := object{
			"action": a.Name, "instance_uuid": v.ID, "request_id": a.RequestID, "user_id": a.User, "project_id": v.Project,
			"start_time": stamp(a.Started, micros), "message": nil,
		}
		if a.Failed {
			view["message"] = "Error"
		}
		return view
	})}, nil
}

func (v *server) checkHasHost() error {
	if v.Launched.IsZero() || v.Status == serverShelved {
		return conflict("Instance %s is not ready", v.ID)
	}
	return nil
}

// consoleOutput is what a cloud image might print. No guest runs.
func (v *server) consoleOutput(last int) (any, error) {
	lines := []string{
		"[    0.000000] Linux version 6.1.0 (simulated)",
		fmt.Sprintf("[    0.412003] smp: Brought up 1 node, %d CPUs", v.Flavor.VCPUs),
		"[    2.903118] cloud-init[412]: Cloud-init v. 22.4.2 running 'init' at " + v.Launched.UTC().Format(time.RFC1123Z) + ". Up 2.88 seconds.",
	}
	if v.KeyName == "" {
		lines = append(lines, "ci-info: no authorized SSH keys fingerprints found for user debian.")
	} else {
		lines = append(lines, "ci-info: ++++++++Authorized keys from /home/debian/.ssh/authorized_keys for user debian++++++++")
	}
	lines = append(lines, "[    3.950712] cloud-init[655]: Cloud-init v. 22.4.2 finished. Datasource DataSourceOpenStackLocal [net,ver=2].  Up 3.94 seconds", "", v.Name+" login:")
	if last > 0 {
		lines = lines[max(0, len(lines)-last):]
	}
	return object{"output": strings.Join(lines, "\n")}, v.checkHasHost()
}

func (s *state) openConsole(c *call) (any, error) {
	in, err := decode[struct{ Protocol, Type string }](c, "remote_console")
	if err != nil {
		return nil, err
	}
	v, err := s.server(c)
	if err != nil {
		return nil, err
	}
	if in.Protocol != "vnc" || in.Type != "novnc" {
		return nil, badRequest("Unavailable console type %s.", in.Type)
	}
	url := c.base + "/console?token=" + uuid.NewString()
	return object{"remote_console": object{"protocol": in.Protocol, "type": in.Type, "url": url}}, v.checkHasHost()
}

func showConsole(*call) (any, error) {
	return object{"console": "This cloud is simulated, so no guest runs and there is no screen to show."}, nil
}
