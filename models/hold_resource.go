package models

// AwaitedResources returns, by name, those of the names that a waiting request is to make, as they will be
// once it is admitted. They have no rows, so nothing can be built on them. The caller knows that none exists.
func (r Reader) AwaitedResources(teamID string, names []string) (map[string]*Resource, error) {
	changes, err := r.HeldChanges(teamID, names)
	if err != nil {
		return nil, err
	}
	awaited, holds, requests := map[string]*Resource{}, map[string]*Hold{}, map[string]*Request{}
	for _, change := range changes {
		id := change.RequestID
		if awaited[change.Name] != nil || change.Verb != VerbCreate {
			continue
		}
		if holds[id] == nil {
			if holds[id], err = one[Hold](r.db.Omit("body", "plan").Where("request_id = ?", id), errNoSuchRequest); err != nil {
				return nil, err
			}
			if requests[id], err = r.Request(System, id, Viewer); err != nil {
				return nil, err
			}
		}
		request, held := requests[id], holds[id].Resource(change.Name)
		if held == nil || held.ETag != "" {
			continue // it has been planned again since its changes were read, or is only to be finished
		}
		awaited[change.Name] = &Resource{
			ID: held.ID, TeamID: teamID, Name: held.Name, Kind: held.Kind, Cloud: held.Cloud, Region: held.Region, Identity: held.Identity,
			Parent: held.Parent, Part: held.Part, Import: held.Import, Description: held.Description, Labels: held.Labels, Spec: change.Proposed,
			Lease: held.LeaseFrom(r.Time()), Owner: request.CreatedBy, Revision: 1, State: ResourcePending, Waiting: request.Waiting, LastRequestID: id,
			CreatedAt: request.CreatedAt, ChangedAt: request.CreatedAt,
		}
	}
	return awaited, nil
}

// ResourceOrAwaited is Resource, but also finds one of AwaitedResources.
func (r Reader) ResourceOrAwaited(teamID, name string) (resource *Resource, awaited bool, err error) {
	find := func() (*Resource, error) {
		return one[Resource](r.resourcesOf(teamID).Where("name = ?", name), NoSuchResource(name))
	}
	if resource, err = find(); CodeOf(err) != CodeResourceNotFound {
		return resource, false, err
	}
	found, err := r.AwaitedResources(teamID, []string{name})
	if err != nil || found[name] != nil {
		return found[name], true, err
	}
	resource, err = find() // it may have been admitted in between
	return resource, false, err
}

// NotYet is the refusal to do anything with an awaited resource.
func NotYet(awaited *Resource) *Error {
	return Errorf(CodeHeld, "%s does not exist yet: the request %s, which is to make it, waits for %s.", awaited.Name, awaited.LastRequestID, awaited.Waiting.Reason)
}

// HeldRequestsFor maps those of the names that a waiting request is to make or change to the ID of the newest.
func (r Reader) HeldRequestsFor(teamID string, names []string) (map[string]string, error) {
	changes, err := among[*Change](r.heldChanges(teamID).Select("request_id", "name"), "name IN ?", names)
	ids := map[string]string{}
	for _, change := range changes {
		ids[change.Name] = change.RequestID
	}
	return ids, err
}
