package jobs

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/slipway-portal/slipway/jobs/openstack"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
)

var verbs = map[action]string{adopt: "adopt", create: "make", update: "change", remove: "delete"}

// sentence formats with a capital letter and one full stop. The first word must be ours, and not a name.
func sentence(format string, args ...any) string {
	text := strings.TrimRight(fmt.Sprintf(format, args...), ". ")
	return strings.ToUpper(text[:1]) + text[1:] + "."
}

// working says that the cloud has, or is about to have, the object in hand. Trouble stays on show
// through a retry, so that it does not flicker.
func working(o *models.Object, a action, now time.Time) {
	if o.Waiting.Troubled() || a == search && !o.InDoubt() {
		return
	}
	doing := "making"
	switch {
	case a == search:
		doing = "being asked whether it made"
	case a == adopt:
		doing = "being asked for"
	case o.State == models.ObjectDiscarding:
		doing = "removing a failed try at"
	case a == remove || o.State == models.ObjectDeleting:
		doing = "deleting"
	case a == update || o.State == models.ObjectUpdating:
		doing = "changing"
	}
	o.Waiting.Set(models.ReasonCloud, sentence("%s is %s %s", openstack.ServiceOf(o.Type).Product(), doing, o.Title()), now)
}

func cloudPaused(cloud string) string {
	return sentence("an admin has paused the cloud %s; the deadline does not run meanwhile", cloud)
}

func awaiting(o, other *models.Object) string {
	switch {
	case other.Ref == o.Ref:
		return sentence("%s waits for the old one to be deleted", o.Title())
	case o.Wanted:
		return sentence("%s waits for %s", o.Title(), other.Title())
	case other.Wanted && other.Type == o.Type:
		return sentence("%s stays until %s is ready", o.Title(), other.Title())
	case other.Wanted:
		return sentence("%s is still used by %s", o.Title(), other.Title())
	default:
		return sentence("%s waits for the deletion of %s", o.Title(), other.Title())
	}
}

func setback(o *models.Object, a action, problem *openstack.Error) string {
	switch {
	case o.InDoubt():
		return sentence("checking whether %s was made, before any second try: %v", o.Title(), problem)
	case problem.Class == openstack.Quota:
		return sentence("no quota is left for %s: %v", o.Title(), problem)
	default:
		return sentence("cannot %s %s yet: %v", verbs[a], o.Title(), problem)
	}
}

func stillHeldBack(o *models.Object) string {
	if len(o.Setbacks) > 0 {
		return o.Setbacks[len(o.Setbacks)-1].Message
	}
	return sentence("checking whether %s was made, before any second try", o.Title())
}

func lingering(o *models.Object, seen infra.Seen) string {
	return sentence("%s accepted the deletion of %s, which will be sent again: %s",
		openstack.ServiceOf(o.Type).Product(), o.Title(), cmp.Or(seen.Fault, "it is still there"))
}

func retrying(o *models.Object) string {
	return sentence("try %d of %d. %s", o.Discards+1, tries(o), o.LastFault.Message)
}

func refused(o *models.Object, a action, problem *openstack.Error) *models.Failure {
	advice := "Change the spec so that the cloud accepts it, and apply it again. If the spec is right, show this to the cloud's operator."
	switch {
	case problem.Advice != "":
		advice = problem.Advice
	case a == adopt:
		advice = "Nothing in the cloud was changed. Make the ID and the spec say what is there, and apply them again; or delete the resource, which only forgets it."
	case problem.Type == "ExternalGatewayForFloatingIPNotFound":
		advice = "This network has no router to the outside. Turn the public address off, or use a routed network."
	case problem.Class == openstack.NotFound:
		advice = "Something that this needs is no longer in the cloud, perhaps deleted outside Slipway. Repair the resource that has lost it, and then retry."
	case problem.Status == 403:
		advice = "The cloud does not allow this to Slipway's account. Ask the cloud's operator, and then retry."
	}
	return &models.Failure{
		Code: models.FailureRefused, Message: sentence("could not %s %s: %v", verbs[a], o.Title(), problem),
		Advice: advice, CloudRequestID: problem.RequestID,
	}
}

// broken explains an object that the cloud accepted and then did not deliver.
func broken(o *models.Object, seen infra.Seen) *models.Failure {
	verb, words := verbs[create], seen.Fault
	if o.State == models.ObjectUpdating {
		verb = verbs[update]
	}
	if seen.Phase == infra.Gone {
		words = "it disappeared"
	}
	failure := &models.Failure{
		Code:    models.FailureFault,
		Message: sentence("%s could not %s %s: %s", openstack.ServiceOf(o.Type).Product(), verb, o.Title(), cmp.Or(words, "it is still as it was")),
		Advice:  cmp.Or(seen.Advice, "The fault is on the cloud's side. Retry; if it happens again, show this to the cloud's operator."),
	}
	if seen.NoCapacity {
		failure.Code, failure.Advice = models.FailureNoCapacity, "The cloud has no room for it. Choose a smaller size or another zone, or retry later."
	}
	if server, ok := o.Params.(*infra.Server); ok && seen.NoCapacity && server.Group != "" {
		failure.Advice = fmt.Sprintf("It may share no host with another server of the spread %s, unless that is best_effort, and no host is left that has room. "+
			"Delete one of those servers, choose another zone or a smaller size, or use a spread with best_effort. A pool needs a spare host to roll a change.", server.Group.Resource())
	}
	return failure
}

func dependencyFailed(o, other *models.Object) *models.Failure {
	name := other.Ref.Resource()
	return &models.Failure{
		Code:    models.FailureDependency,
		Message: sentence("%s was waiting for %s, and %s has failed", o.Title(), other.Title(), name),
		Advice:  fmt.Sprintf("Put right what %s failed of, and then retry; or apply both in one request.", name),
	}
}

var adviceAfterWait = map[models.Reason]string{
	models.ReasonQuota:       "Delete something that you no longer need, or ask the cloud's operator for more quota. Then retry.",
	models.ReasonApproval:    "Retry to ask again, and tell an admin of the portal that it waits.",
	models.ReasonCredentials: "Ask an admin of the portal to run `slipway check` and mend the cloud's credentials. Then retry.",
	models.ReasonBlocked:     "Remove what stands in the way, which the message names. Then retry.",
	models.ReasonBackoff:     "The cloud kept failing. Retry once it is well again; nothing will be made twice.",
}

func timedOut(request *models.Request) *models.Failure {
	what := "Not finished within %s. %s"
	if request.Awaiting() {
		what = "Not started within %s, so nothing was made or changed. %s"
	}
	return &models.Failure{
		Code:    models.FailureTimeout,
		Message: strings.TrimSpace(fmt.Sprintf(what, request.TimeAllowed().Round(time.Second), request.Waiting.Detail)),
		Advice:  cmp.Or(adviceAfterWait[request.Waiting.Reason], "Retry to go on from here; nothing will be made twice."),
	}
}
