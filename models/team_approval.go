package models

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// The events of an approval. Each has the request's ID and team, and its actor is who asked or decided.
const (
	EventApprovalWanted = "request.approval_wanted"
	EventApproved       = "request.approved"
	// EventRejected has the reason in its message. "request.failed" follows it.
	EventRejected = "request.rejected"
)

// ApprovalMode says which of a team's requests need an admin's approval.
type ApprovalMode string

// The modes.
const (
	ApproveNever  ApprovalMode = "never"
	ApproveAlways ApprovalMode = "always"
	// ApproveAbove is for those that add more than one of the thresholds.
	ApproveAbove ApprovalMode = "above"
)

// approvalModes lists the modes.
var approvalModes = []ApprovalMode{ApproveNever, ApproveAlways, ApproveAbove}

// ApprovalRule is a team's setting. Its zero value asks for no approval.
type ApprovalRule struct {
	Mode       ApprovalMode `json:"mode"`
	Thresholds spec.Amounts `json:"thresholds"`
}

// ApprovalChange is what an admin changes of the rule. What it leaves out stays.
type ApprovalChange struct {
	Mode ApprovalMode
	// Thresholds has nil for one that is removed.
	Thresholds map[string]*int
}

// Words tells the rule, to follow "approval".
func (rule ApprovalRule) Words() string {
	if rule.Mode != ApproveAbove {
		return string(cmp.Or(rule.Mode, ApproveNever))
	}
	var thresholds []string
	for _, key := range spec.LimitKeys {
		if most, set := rule.Thresholds[key]; set {
			thresholds = append(thresholds, fmt.Sprint(key, " ", most))
		}
	}
	return "above " + Enumerate(thresholds, len(thresholds))
}

// setApproval returns a few words if the rule has changed.
func (t *Team) setApproval(change ApprovalChange, faults *Faults) (done []string) {
	was := t.Approval
	now, named := ApprovalRule{cmp.Or(change.Mode, was.Mode, ApproveNever), spec.Amounts{}}, spec.Amounts{}
	maps.Copy(now.Thresholds, was.Thresholds)
	for key, most := range change.Thresholds {
		named[key] = *cmp.Or(most, new(0))
		if now.Thresholds[key] = named[key]; most == nil {
			delete(now.Thresholds, key)
		}
	}
	named.Validate(spec.LimitKeys, func(key, format string, args ...any) { faults.Add("approval.thresholds."+key, format, args...) })
	switch {
	case !slices.Contains(approvalModes, now.Mode):
		faults.Add("approval.mode", "%q is not one of never, always and above", infra.Clip(string(now.Mode)))
	case now.Mode == ApproveAbove && len(now.Thresholds) == 0:
		faults.Add("approval.mode", "above needs at least one threshold, such as servers: 2")
	}
	if t.Approval = now; now.Words() == was.Words() && maps.Equal(now.Thresholds, was.Thresholds) {
		return nil
	}
	return []string{"approval " + now.Words()}
}
