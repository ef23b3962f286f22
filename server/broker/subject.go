package broker

import (
	"net/http"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// subject is an instance or a binding, with one of its operations. Its zero value is one that has never been.
type subject struct {
	operation *models.BrokerOperation
	request   *models.Request
	// resource is nil once it has been deleted, through the broker or not.
	resource *models.Resource
}

// find reads what a key stands for, with the operation of that request or, for "", its latest.
func find(db models.Reader, key models.BrokerKey, requestID string) (s subject, err error) {
	if s.operation, err = db.BrokerOperation(key, requestID); models.CodeOf(err) == models.CodeNotFound {
		return s, nil
	} else if err != nil {
		return s, err
	}
	if s.request, err = db.Request(models.System, s.operation.RequestID, models.Viewer); err != nil {
		return s, err
	}
	resources, err := db.ResourcesByID([]string{s.operation.ResourceID})
	if err != nil || len(resources) > 0 {
		if err == nil && resources[0].RemovedAt == nil {
			s.resource = resources[0]
		}
		return s, err
	}
	// Its create is held, or has ended so.
	name := s.request.Changes[0].Name
	awaited, err := db.AwaitedResources(key.TeamID, []string{name})
	if r := awaited[name]; r != nil && r.ID == s.operation.ResourceID {
		s.resource = r
	}
	return s, err
}

// instance reads the call's instance, which must exist.
func (c *call) instance(db models.Reader) (subject, error) {
	s, err := find(db, models.BrokerKey{TeamID: c.key.TeamID, InstanceID: c.key.InstanceID}, "")
	if err == nil && s.resource == nil {
		err = refuse(http.StatusNotFound, "The team has no instance with this ID.")
	}
	return s, err
}

// pending reports whether its operation does this, and has yet to end.
func (s subject) pending(verb models.Verb) bool {
	return s.operation.Verb == verb && !s.request.Ended()
}

// busy reports whether it is being changed, or a change of it waits to be admitted.
func (s subject) busy() bool { return s.resource.State.Busy() || s.request.Awaiting() }

// made reports whether it exists, and has been whole at some time.
func (s subject) made() bool {
	return s.resource != nil && (s.resource.ReadyAt != nil || s.resource.State.Built())
}

// environment is the spec of an instance.
func (s subject) environment() *spec.Environment { return s.resource.Spec.(*spec.Environment) }

func (s subject) checkService(id string) error {
	if name := s.environment().Blueprint; id != serviceID(name) {
		return malformed("service_id: the instance is of the service %s, whose ID is %s.", name, serviceID(name))
	}
	return nil
}

// checkIdle refuses a change to what anyone is changing, or has begun to delete.
func (s subject) checkIdle() error {
	switch {
	case s.busy():
		return concurrent(s.resource)
	case s.resource.Doomed:
		return refuse(http.StatusUnprocessableEntity, "%s has been partly deleted. Delete it again, or change a parameter to keep it.", s.resource.Name)
	default:
		return nil
	}
}
