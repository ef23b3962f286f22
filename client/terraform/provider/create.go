package provider

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/slipway-portal/slipway/client"
	"github.com/slipway-portal/slipway/client/terraform/form"
	"github.com/slipway-portal/slipway/client/terraform/journal"
)

func (m *managed) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	config := form.ValuesOf(req.Config.Raw)
	wanted, options := m.define(config), optionsOf(config, "create")
	summary := "Cannot create " + wanted.Name
	m.pending.remove(wanted.Name)
	if _, twice := m.claimed.LoadOrStore(wanted.Name, true); twice {
		resp.Diagnostics.AddError(summary, "Another resource of this configuration has the same name. Names are unique in a team, whatever the kind.")
		return
	}
	request, made, err := m.adopt(ctx, wanted, options)
	if request != nil {
		resp.Diagnostics.AddWarning(wanted.Name+" was adopted", "An earlier apply made it, and ended before it could write its state.")
	} else if err == nil {
		request, made, err = m.create(ctx, wanted, options, &resp.Diagnostics)
	}
	if client.CodeOf(err) == client.CodePreconditionFailed {
		err = fmt.Errorf("the team already has a resource named %s, which is left as it is. Choose another name, or import that one", wanted.Name)
	}
	if err == nil {
		if err = m.wait(ctx, request, options); err == nil && made == nil {
			err = errors.New("it was deleted as soon as it was made")
		}
	}
	if err != nil {
		m.report(summary, err, &resp.Diagnostics)
	}
	// A state that comes with an error is tainted, so the next apply or destroy removes what was made.
	if made != nil {
		known := memory{Stored: made.Definition}
		resp.State.Raw = m.conclude(ctx, req.Plan.Raw, &known, made, &resp.Diagnostics)
		known.save(ctx, resp.Private, &resp.Diagnostics)
	}
}

// create notes its intent, and then makes the resource unless the name is taken. The resource is nil
// if it has gone again already, as after a rollback.
func (m *managed) create(ctx context.Context, wanted client.Definition, options client.Options, diags *diag.Diagnostics) (*client.Request, *client.Resource, error) {
	note := journal.Note{Nonce: rand.Text()}
	note.Sent = note.Digest(wanted)
	// An earlier note is worth more than one for a create that is about to be refused.
	if _, err := m.team.Resource(ctx, wanted.Name); err == nil {
		return nil, nil, &client.Problem{Code: client.CodePreconditionFailed}
	}
	write := func() {
		if err := m.journal.Write(wanted.Name, note); err != nil {
			diags.AddWarning("If this apply is killed, "+wanted.Name+" will have to be imported", "Its create cannot be noted: "+err.Error())
		}
	}
	write()
	request, made, err := m.send(ctx, wanted, options, note)
	if made != nil {
		note.ID, note.Stored = made.ID, digestOf(note, made)
		write()
	}
	return request, made, err
}

// send is safe to repeat with the same note, even from another process: the portal then answers with the first request.
func (m *managed) send(ctx context.Context, wanted client.Definition, options client.Options, note journal.Note) (*client.Request, *client.Resource, error) {
	options.IfNoneMatch, options.IdempotencyKey = "*", note.Digest(wanted, options)
	request, err := m.team.Put(ctx, wanted, options)
	if err != nil {
		return nil, nil, err
	}
	made, err := m.team.Resource(ctx, wanted.Name)
	// A request and the resource that it makes are stored in one transaction, and have its time.
	if client.IsGone(err) || err == nil && !made.CreatedAt.Equal(request.CreatedAt) {
		return request, nil, nil
	}
	return request, made, err
}

// adopt goes on with a resource that an earlier apply made and never recorded, if neither that nor
// its configuration has changed since. If there is none, it returns no request.
func (m *managed) adopt(ctx context.Context, wanted client.Definition, options client.Options) (*client.Request, *client.Resource, error) {
	note := m.journal.Read(wanted.Name)
	if note.Sent != note.Digest(wanted) {
		return nil, nil, nil
	}
	found, err := m.team.Resource(ctx, wanted.Name)
	if client.IsGone(err) {
		return nil, nil, nil
	} else if err != nil {
		return nil, nil, err
	}
	if note.ID == "" { // it never heard the answer
		request, made, err := m.send(ctx, wanted, options, note)
		if err != nil || made == nil || made.LastRequest != request.ID {
			return nil, nil, err
		}
		found, note.ID, note.Stored = made, made.ID, digestOf(note, made)
		if err := m.journal.Write(wanted.Name, note); err != nil {
			return nil, nil, err
		}
	}
	if found.ID != note.ID || digestOf(note, found) != note.Stored || found.State == "deleting" {
		return nil, nil, nil
	}
	// The same spec joins the request that is running, or goes on from its failure.
	options.IfMatch = found.ETag
	request, err := m.team.Put(ctx, wanted, options)
	if err != nil {
		return nil, nil, err
	}
	return request, found, nil
}

func digestOf(note journal.Note, r *client.Resource) string {
	return note.Digest(r.Spec, r.Description, r.Labels)
}
