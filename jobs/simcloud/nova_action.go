package simcloud

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"time"
)

const (
	serverStopped   = "SHUTOFF"
	serverShelved   = "SHELVED_OFFLOADED"
	serverRescued   = "RESCUE"
	serverPaused    = "PAUSED"
	serverSuspended = "SUSPENDED"
	serverResized   = "VERIFY_RESIZE"

	stepFinishAction = "server.action"
	stepConfirm      = "server.confirm"
)

// A transition is an action that takes a server from one status to another.
type transition struct {
	// logged is its name in the action log, and task the server's task meanwhile.
	logged, task string
	from         []string
	// during is the status meanwhile, if not the one that it had.
	during, to string
	takes      time.Duration
}

var transitions = map[string]transition{
	"os-start": {"start", "powering-on", []string{serverStopped}, "", serverActive, 2 * time.Second},
	"os-stop":  {"stop", "powering-off", []string{serverActive, serverError}, "", serverStopped, 2 * time.Second},
	"pause":    {"pause", "pausing", []string{serverActive}, "", serverPaused, time.Second},
	"unpause":  {"unpause", "unpausing", []string{serverPaused}, "", serverActive, time.Second},
	"suspend":  {"suspend", "suspending", []string{serverActive}, "", serverSuspended, 2 * time.Second},
	"resume":   {"resume", "resuming", []string{serverSuspended}, "", serverActive, 2 * time.Second},
	"shelve":   {"shelve", "shelving", []string{serverActive, serverStopped, serverPaused, serverSuspended}, "", serverShelved, 4 * time.Second},
	"unshelve": {"unshelve", "unshelving", []string{serverShelved}, "", serverActive, bootTime},
	"rescue":   {"rescue", "rescuing", []string{serverActive, serverStopped, serverError}, "", serverRescued, 3 * time.Second},
	"unrescue": {"unrescue", "unrescuing", []string{serverRescued}, "", serverActive, 3 * time.Second},
	"SOFT":     {"reboot", "rebooting", []string{serverActive}, "REBOOT", serverActive, 3 * time.Second},
	"HARD": {
		"reboot", "rebooting_hard", []string{serverActive, serverStopped, serverPaused, serverSuspended, serverError}, "HARD_REBOOT", serverActive, 3 * time.Second,
	},
	"resize":       {"resize", "resize_prep", []string{serverActive, serverStopped}, "RESIZE", serverResized, 6 * time.Second},
	"createImage":  {"createImage", "image_uploading", []string{serverActive, serverStopped, serverPaused, serverSuspended}, "", "", imageTime},
	"revertResize": {"revertResize", "resize_reverting", []string{serverResized}, "REVERT_RESIZE", "", 3 * time.Second},
}

// errand is the transition that a server is in, or the resize that waits to be confirmed.
type errand struct {
	Action string
	// Was is its status before, and Other the flavor that a resize leads to or, once done, from.
	Was        string
	Other      flavor
	Confirming bool
	// Image is the snapshot that is being taken.
	Image string `json:",omitempty"`
}

func (s *state) actOnServer(c *call) (any, error) {
	var body map[string]json.RawMessage
	if err := json.NewDecoder(c.Body).Decode(&body); err != nil || len(body) != 1 {
		return nil, badRequest("Malformed request body")
	}
	v, err := s.server(c)
	if err != nil {
		return nil, err
	}
	for name, args := range body {
		return s.act(c, v, name, args)
	}
	return nil, nil
}

func (s *state) act(c *call, v *server, name string, args json.RawMessage) (any, error) {
	var in struct {
		Type, FlavorRef string
		Length          int
	}
	if err := json.Unmarshal(args, &in); err != nil {
		return nil, badRequest("Invalid input for field/attribute %s.", name)
	}
	switch name {
	case "os-getConsoleOutput":
		c.status = http.StatusOK
		return v.consoleOutput(in.Length)
	case "confirmResize":
		c.status = http.StatusNoContent
		return nil, s.confirmResize(c, v)
	case "resize":
		return nil, s.resize(c, v, in.FlavorRef)
	case "createImage":
		return s.snapshotServer(c, v, args)
	case "reboot":
		return nil, s.begin(c, v, strings.ToUpper(in.Type))
	case "rescue":
		if v.Image == "" {
			return nil, badRequest("Instance %s cannot be rescued: Cannot rescue a volume-backed instance", v.ID)
		}
		c.status = http.StatusOK
		return object{"adminPass": hexID(seedID(v.ID + s.now.String()))[:12]}, s.begin(c, v, name)
	default:
		return nil, s.begin(c, v, name)
	}
}

func (v *server) allows(t transition) error {
	switch {
	case v.Task != "":
		return conflict("Cannot '%s' instance %s while it is in task_state %s", t.logged, v.ID, v.Task)
	case !slices.Contains(t.from, v.Status) || v.Launched.IsZero():
		return conflict("Cannot '%s' instance %s while it is in vm_state %s", t.logged, v.ID, v.vmState())
	default:
		return nil
	}
}

func (s *state) begin(c *call, v *server, action string) error {
	t, known := transitions[action]
	if !known {
		return badRequest("There is no such action: %s", action)
	}
	if err := v.allows(t); err != nil {
		return err
	}
	if v.Change.Action = action; action != "revertResize" {
		v.Change.Was = v.Status
	}
	s.logAction(c, v, t.logged)
	if t.during != "" {
		v.Status = t.during
	}
	s.setStatus(v, v.Status, t.task)
	s.after(t.takes, stepFinishAction, v.ID)
	return nil
}

func (s *state) finishAction(v *server) {
	t := transitions[v.Change.Action]
	if v.Task != t.task {
		return // it is being deleted
	}
	moves, open := v.Change.Action == "resize" || v.Change.Action == "unshelve", s.zonesWithRoom(v.AskedZone)
	if moves && s.full[v.Zone] && len(open) > 0 {
		v.Zone = open[0] // whatever zone its volumes are in
	}
	switch action := v.Change.Action; {
	case moves && len(open) == 0, action == "resize" && v.Change.Other.Disk > hostDiskGB && v.Image != "":
		v.Log[0].Failed, t.to = true, v.Change.Was
	case action == "resize":
		v.Flavor, v.Change.Other = v.Change.Other, v.Flavor
	case action == "revertResize":
		v.Flavor, t.to = v.Change.Other, v.Change.Was
	case action == "createImage":
		t.to = v.Change.Was
	case action == "shelve":
		for _, vol := range s.volumes.where("server", v.ID) {
			vol.Attachment.Completed = time.Time{}
			s.setVolumeStatus(vol, volumeReserved)
		}
	case t.to == serverActive:
		v.Fault = ""
	}
	s.finishImages(v)
	if s.setStatus(v, t.to, ""); v.Change.Action == "unshelve" {
		for _, vol := range s.volumes.where("server", v.ID) {
			s.finishAttach(vol)
		}
	}
}
