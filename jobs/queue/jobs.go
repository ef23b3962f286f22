package queue

import (
	"crypto/sha256"
	"fmt"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
)

// Portal is the lane of jobs that call no cloud.
const Portal = "portal"

// The lanes of jobs that call a mail server, and a webhook's receiver.
const (
	Mail     = "mail"
	Webhooks = "webhooks"
)

// RequestJob starts a request, ends it at its deadline, or makes the calls of its deed.
type RequestJob struct {
	TeamID    string `json:"team"`
	RequestID string `json:"request"`
}

// Kind implements river.JobArgs.
func (RequestJob) Kind() string { return "request" }

// ObjectJob makes the next call for one object.
type ObjectJob struct {
	TeamID   string `json:"team"`
	ObjectID string `json:"object"`
}

// Kind implements river.JobArgs.
func (ObjectJob) Kind() string { return "object" }

// ChoreJob does a chore once.
type ChoreJob struct {
	models.ChoreKey
}

// Kind implements river.JobArgs.
func (ChoreJob) Kind() string { return "chore" }

// Lane names the queue of one service of one cloud; sign-ins, which name none, share Keystone's. Each lane
// has its own workers, so that a sick service holds up no other.
func Lane(cloud string, service infra.Service) string {
	// River allows few characters in a queue's name, and clouds.yaml allows any.
	sum := sha256.Sum256([]byte(cloud))
	if service == "" {
		service = infra.Identity
	}
	return fmt.Sprintf("%s-%x", service, sum[:6])
}
