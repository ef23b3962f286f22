package openstack

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/models/infra"
)

// Steps that are not simply the name of one of Nova's actions.
const (
	stepBoot    = "boot"
	stepWait    = "wait"
	stepResize  = "resize to "
	stepConfirm = "confirmResize"
)

const (
	awaitsConfirmation = "VERIFY_RESIZE"
	// powerCrashed is Nova's power state of a guest that did not come up.
	powerCrashed = 6
)

// wakers has the action that makes a server of each status ACTIVE.
var wakers = map[string]string{
	"SHUTOFF": "os-start", "SHELVED": "unshelve", "SHELVED_OFFLOADED": "unshelve", "PAUSED": "unpause", "SUSPENDED": "resume", "RESCUE": "unrescue",
}

// firstStep has a server that is not to run looked at again, once it has booted.
func firstStep(o Object) string {
	if paramsOf[infra.Server](o).Power != "" {
		return stepBoot
	}
	return ""
}

func (s novaServer) atWork() bool {
	return s.Task != "" || slices.Contains([]string{"BUILD", "RESIZE", "REVERT_RESIZE", "REBOOT", "HARD_REBOOT", "REBUILD", "MIGRATING"}, s.Status)
}

// progress is what is seen of the server, given what was known. At rest it never differs from its
// params: one that somebody has stopped or resized is shown so, and not put back unasked.
func (s novaServer) progress(o Object) infra.Seen {
	seen := s.seen()
	seen.Facts.Flavor, seen.Facts.Zone = o.Facts.Flavor, cmp.Or(s.Zone, o.Facts.Zone) // a shelved one tells no zone
	switch step := o.Facts.Step; {
	case step == "" || seen.Phase == infra.Broken || seen.Phase == infra.Gone:
	// Nova shows no task while it confirms.
	case seen.Phase == infra.Busy || s.atWork() || step == stepConfirm && s.Status == awaitsConfirmation:
		seen.Phase, seen.Facts.Step = infra.Busy, step
	default:
		seen.Midway, seen.Facts.Step, seen.Facts.Owed = true, step, s.Status == awaitsConfirmation
	}
	return seen
}

// updateServer sends the one next step towards the params' size and power. It reads first, so a
// step that has landed is never sent again, and one that is still wanted after it ran has failed.
func updateServer(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	server, err := getServer(ctx, r, o.ID)
	if err != nil {
		return infra.Seen{}, unsent(err)
	}
	last := o.Facts.Step
	o.Facts.Step = ""
	seen := server.progress(o)
	if seen.Phase == infra.Broken || seen.Phase == infra.Gone {
		return seen, nil
	}
	if seen.Phase == infra.Busy || server.atWork() {
		seen.Phase, seen.Facts.Step, seen.Facts.Flavor = infra.Busy, stepWait, ""
		return seen, nil
	}
	next, err := server.nextStep(o)
	switch {
	case err != nil:
		return seen, err
	case next.action == "":
		seen.Facts.Flavor = paramsOf[infra.Server](o).Flavor
		return seen, nil
	case next.name == last && server.Status != awaitsConfirmation:
		seen.Differs, seen.Fault = true, "it is still "+server.Flavor.Name+", "+cmp.Or(infra.PowerOf(server.Status), server.Status)
		if seen.NoCapacity = strings.HasPrefix(last, stepResize) || last == "unshelve"; seen.NoCapacity {
			seen.Fault += ": no host took it"
		}
		return seen, nil
	}
	if seen.Phase, seen.Facts.Step = infra.Busy, next.name; strings.Contains(strings.ToLower(next.action), "resize") {
		seen.Facts.Flavor = ""
	}
	if next.action == "unshelve" && server.Status == "SHELVED_OFFLOADED" && len(server.Volumes) > 0 && seen.Facts.Zone != "" {
		return seen, unshelveBeside(ctx, r, o.ID, seen.Facts.Zone, server.Volumes[0].ID)
	}
	err = act(ctx, r, o.ID, next.action, next.body)
	if next.name == stepConfirm && (is(err, Conflict) || is(err, Refused) && Classify(err).Status == http.StatusBadRequest) {
		err = nil // it is being confirmed already
	}
	return seen, err
}

type step struct {
	name, action string
	body         any
}

func plainStep(action string) step { return step{name: action, action: action} }

// nextStep has no action once the server is as its params say.
func (s novaServer) nextStep(o Object) (step, error) {
	p := paramsOf[infra.Server](o)
	wanted := infra.Flavor{Name: s.Flavor.Name}
	if p.Flavor != s.Flavor.Name && (p.Flavor != o.Facts.Flavor || s.Status == awaitsConfirmation) {
		var err error
		if wanted, err = lookUp(o, infra.Compute, (*infra.Inventory).Flavor, p.Flavor); err != nil {
			return step{}, err
		}
	}
	power, asleep := infra.PowerOf(s.Status), s.Status != "ACTIVE" && s.Status != "SHUTOFF"
	switch sized := wanted.Name == s.Flavor.Name; {
	case s.Status == awaitsConfirmation && !sized:
		return plainStep("revertResize"), nil
	case s.Status == awaitsConfirmation && s.PowerState == powerCrashed:
		return step{name: stepResize + wanted.Name, action: "revertResize"}, nil // so that it is not tried again
	case s.Status == awaitsConfirmation:
		return plainStep(stepConfirm), nil
	case sized && power == cmp.Or(p.Power, "running"):
		return step{}, nil
	case asleep || sized && p.Power == "":
		if wakers[s.Status] == "" {
			return step{}, &Error{Class: Conflict, Service: infra.Compute, Message: "its status is " + tidy(s.Status)}
		}
		return plainStep(wakers[s.Status]), nil
	case !sized:
		return step{stepResize + wanted.Name, "resize", fields{"flavorRef": wanted.ID}}, nil
	case p.Power == "stopped":
		return plainStep("os-stop"), nil
	default:
		return plainStep("shelve"), nil
	}
}

func act(ctx context.Context, r *Region, serverID, action string, body any) error {
	return r.call(ctx, infra.Compute, http.MethodPost, "servers/"+serverID+"/action", fields{action: body}, nil)
}
