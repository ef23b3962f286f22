package models

import "cmp"

// describe fills in what is worked out from other rows, with a few queries for all the requests.
func (r Reader) describe(requests []*Request) error {
	byID := make(map[string]*Request, len(requests))
	waiters := map[string][]*Request{}
	var ids, unfinished, teamIDs []string
	for _, request := range requests {
		byID[request.ID] = request
		ids, teamIDs = append(ids, request.ID), append(teamIDs, request.TeamID)
		if !request.Ended() {
			// A request that is being undone waits for what its rollback waits for.
			worker := cmp.Or(request.RollbackID, request.ID)
			unfinished, waiters[worker] = append(unfinished, worker), append(waiters[worker], request)
		}
	}
	teams, err := r.TeamNames(teamIDs)
	if err != nil {
		return err
	}
	for _, request := range requests {
		if request.Team = teams[request.TeamID]; request.Deed != nil {
			if request.Progress.Total = 1; request.State == RequestSucceeded {
				request.Progress.Done = 1
			} else if !request.Ended() {
				request.Waiting = request.Deed.Waiting
			}
		}
	}

	if err := r.describeHolds(requests); err != nil {
		return err
	}

	changes, err := among[*Change](r.changes(), "request_id IN ?", ids)
	if err != nil {
		return err
	}
	for _, change := range changes {
		byID[change.RequestID].Changes = append(byID[change.RequestID].Changes, change)
	}

	type tally struct {
		RequestID string
		Progress
	}
	tallies, err := among[tally](r.db.Table("steps").Group("request_id").
		Select("request_id, count(*) AS total, count(CASE WHEN outcome = ? THEN 1 END) AS done", StepDone), "request_id IN ?", ids)
	if err != nil {
		return err
	}
	for _, tally := range tallies {
		byID[tally.RequestID].Progress = tally.Progress
	}

	type wait struct {
		RequestID string
		Wait      Wait `gorm:"embedded;embeddedPrefix:wait_"`
	}
	waits, err := among[wait](r.db.Table("changes").Joins("JOIN resources ON resources.id = resource_id").
		Select("request_id, wait_reason, wait_detail, wait_since").Where("NOT ended"), "request_id IN ?", unfinished)
	for _, wait := range waits {
		for _, request := range waiters[wait.RequestID] {
			request.Waiting = request.Waiting.Worse(wait.Wait)
		}
	}
	return err
}

// describeHolds gives the requests that wait to be admitted their wait.
func (r Reader) describeHolds(requests []*Request) error {
	inLine := map[string]*Request{}
	var ids []string
	for _, request := range requests {
		switch {
		case !request.Awaiting():
		case request.Held == ReasonApproval:
			request.Waiting = Wait{ReasonApproval, "An admin of the portal has to approve it. " + request.Admission.Approval.Why, request.Admission.Since}
		default:
			inLine[request.ID], ids = request, append(ids, request.ID)
		}
	}
	tickets, err := among[Ticket](r.db.Select("request_id", "since", "detail"), "request_id IN ?", ids)
	for _, ticket := range tickets {
		inLine[ticket.RequestID].Waiting = Wait{ReasonQuota, ticket.Detail, ticket.Since}
	}
	return err
}
