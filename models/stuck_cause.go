package models

import (
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// ReasonQueued is the cause of a request that no worker has taken up. Nothing stores it as a wait.
const ReasonQueued Reason = "queued"

// CauseKey is what held-up requests are grouped by. Fields that make no difference are empty.
type CauseKey struct {
	Reason        Reason
	Cloud, Region string
	Service       infra.Service
	// VLAN is a wait for one to be freed, and Occupied is a project that cannot go for what is in it.
	VLAN, Occupied bool
}

// Cause is one thing that holds requests up.
type Cause struct {
	CauseKey
	// Stalls has the longest wait first, so the first Stuck of them are those that are stuck.
	Stalls []*Stall
	Stuck  int
}

func (c *Cause) add(stall *Stall) {
	if c.Stalls = append(c.Stalls, stall); stall.Stuck {
		c.Stuck++
	}
}

// ID is the same for as long as the cause lasts.
func (k CauseKey) ID() string { return spec.Hash(k)[:12] }

// Detail is what the longest wait has been told, once its stall has been described.
func (c *Cause) Detail() string {
	if o := c.Stalls[0].Object; o != nil && o.Waiting.Detail != "" {
		return o.Waiting.Detail
	}
	if r := c.Stalls[0].Request; r != nil && r.Waiting.Detail != "" {
		return r.Waiting.Detail
	}
	return "Accepted, and not yet taken up by a worker."
}

// Title says the cause in a few words.
func (k CauseKey) Title() string {
	if k.VLAN {
		return "No VLAN is free"
	} else if k.Occupied {
		return "An identity's project is not empty"
	}
	switch product := k.Service.Product(); k.Reason {
	case ReasonBackoff:
		return product + " is failing"
	case ReasonCloud:
		return product + " is taking too long"
	case ReasonQuota:
		return "No quota is left in " + product
	case ReasonBlocked:
		return "Something is in the way in " + product
	case ReasonCredentials:
		return "The credentials of " + k.Cloud + " do not work"
	case ReasonPaused:
		return "The cloud " + k.Cloud + " is paused"
	case ReasonDependency:
		return "Waiting for something that no request is working on"
	default:
		return "Waiting for a worker"
	}
}

// Advice tells an admin what to do about it.
func (k CauseKey) Advice() string {
	if k.VLAN {
		return "The page of VLANs shows who holds each. Have a physical network deleted, or restart the portal with another --vlan-range. " +
			"The requests go on by themselves once one is free."
	} else if k.Occupied {
		return "Ask the team to remove what the message lists: the identity's credentials still work for that. " +
			"Slipway never touches what it did not make, and goes on by itself once the project is empty."
	}
	switch product := k.Service.Product(); k.Reason {
	case ReasonBackoff:
		return "Show the cloud's operator what " + product + " answered, with its request ID. Slipway keeps trying, and makes nothing twice. " +
			"If the outage will be long, pause the cloud so that no deadline passes."
	case ReasonCloud:
		return product + " has not answered, or has accepted the work and not finished it. Ask the cloud's operator to look at the object. " +
			"If it will never finish, roll the request back, or abandon it."
	case ReasonQuota:
		return "Have the cloud's operator raise the project's quota, or delete what is no longer needed, orphans first. " +
			"The quota of an identity's project is raised by editing the identity. " +
			"The requests go on by themselves once there is room."
	case ReasonBlocked:
		return "Remove, or put right, in the cloud what the message names: Slipway never touches what it did not make. " +
			"The requests go on by themselves once that is done."
	case ReasonCredentials:
		return "Run “slipway check” with the portal's settings, mend the credentials that it finds at fault, and restart the portal. " +
			"The requests then go on by themselves."
	case ReasonPaused:
		return "Resume the cloud when its maintenance is over. No deadline runs until then."
	case ReasonDependency:
		return "Change or delete the resource that the message names, or cancel the request."
	default:
		return "The pool is behind, or is not running. Look at its lanes on the health page, and at the portal's log."
	}
}
