package intake

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// translation turns holdings into candidates. Once it has its claims, it is pure.
type translation struct {
	claims
	candidates []*Candidate
	byID       map[string]*Candidate
	// describers write the specs, in the order that they are needed in, once all have their names.
	describers []func()
}

// translate reads what the team could import. The items of an order that is being read keep their names.
func (in *Intake) translate(db models.Reader, team *models.Team, ordered []Item) (*Importable, error) {
	clouds, err := db.Clouds()
	if err != nil {
		return nil, err
	}
	holdings, err := db.Holdings(clouds)
	if err != nil {
		return nil, err
	}
	t := &translation{byID: map[string]*Candidate{}}
	if t.claims, err = in.loadClaims(db, team.ID, allHeld(holdings)); err != nil {
		return nil, err
	}
	for _, h := range holdings {
		t.enter(h, clouds.Named(h.Cloud).Inventory(h.Region))
	}
	taken := map[string]bool{}
	for _, item := range ordered {
		if taken[item.Name] = true; t.byID[item.Import] != nil {
			t.byID[item.Import].Name = item.Name
		}
	}
	if err := nameFreely(db, team.ID, t.candidates, taken); err != nil {
		return nil, err
	}
	for _, describe := range t.describers {
		describe()
	}
	return &Importable{Candidates: t.useful(ordered), Holdings: holdings}, nil
}

func allHeld(holdings []*models.Holding) (held []infra.Held) {
	for _, h := range holdings {
		for _, network := range h.Held.Networks {
			held = append(held, network.Held)
		}
		for _, group := range h.Held.Groups {
			held = append(held, group.Held)
		}
		for _, volume := range h.Held.Volumes {
			held = append(held, volume.Held)
		}
		for _, server := range h.Held.Servers {
			held = append(held, server.Held)
		}
	}
	return held
}

func (t *translation) enter(h *models.Holding, inventory *infra.Inventory) {
	add := func(held infra.Held, kind spec.Kind, describe func(*Candidate) spec.Spec) {
		if t.taken[held.ID] {
			return
		}
		c := &Candidate{Item: Item{Import: held.ID, Cloud: h.Cloud, Region: h.Region}, Kind: kind, CloudName: held.Name, Obstacle: held.Obstacle}
		if held.Marker != "" {
			c.note("It was made by Slipway. If another installation still manages it, leave it to that one.")
		}
		t.candidates, t.byID[held.ID] = append(t.candidates, c), c
		t.describers = append(t.describers, func() { c.describe(describe) })
	}
	for _, network := range h.Held.Networks {
		add(network.Held, spec.KindNetwork, func(c *Candidate) spec.Spec { return networkSpec(c, network, inventory) })
	}
	for _, group := range h.Held.Groups {
		add(group.Held, spec.KindSecurityGroup, func(c *Candidate) spec.Spec { return t.groupSpec(c, group) })
	}
	for _, volume := range h.Held.Volumes {
		add(volume.Held, spec.KindVolume, func(c *Candidate) spec.Spec { return volumeSpec(c, volume) })
	}
	for _, server := range h.Held.Servers {
		add(server.Held, spec.KindServer, func(c *Candidate) spec.Spec { return t.serverSpec(c, server, &h.Held, inventory) })
	}
}

func (c *Candidate) describe(describe func(*Candidate) spec.Spec) {
	if c.Obstacle == "" {
		c.Spec = describe(c)
	}
	if c.Obstacle == "" {
		c.Obstacle = firstFault(c.Spec)
	}
	switch {
	case c.Obstacle != "":
		c.Name, c.Spec, c.Needs, c.Notes = "", nil, nil, nil
	case c.CloudName != "" && c.CloudName != c.Name:
		c.Description = "Named “" + c.CloudName + "” in the cloud"
	}
}

func firstFault(s spec.Spec) (fault string) {
	s.Validate(func(field, format string, args ...any) {
		fault = cmp.Or(fault, "no spec can describe it ("+field+": "+fmt.Sprintf(format, args...)+")")
	})
	return fault
}

func (c *Candidate) note(format string, args ...any) {
	c.Notes = append(c.Notes, fmt.Sprintf(format, args...))
}

// nameOf is what a spec would call the object with this cloud ID, or "" if it cannot name it.
func (t *translation) nameOf(id string) string {
	if resource := t.team[id]; resource != nil {
		return resource.Name
	}
	if c := t.byID[id]; c != nil && c.Obstacle == "" {
		return c.Name
	}
	return ""
}

// link is nameOf for an object that the candidate's spec does name.
func (t *translation) link(c *Candidate, id string) string {
	name, need := t.nameOf(id), t.byID[id]
	if name != "" && need != nil && need != c && !slices.Contains(c.Needs, need) {
		c.Needs = append(c.Needs, need)
	}
	return name
}

// useful sorts the candidates, and drops the auxiliary ones that nobody wants.
func (t *translation) useful(ordered []Item) []*Candidate {
	wanted := map[*Candidate]bool{}
	for _, c := range t.candidates {
		for _, need := range c.Needs {
			wanted[need] = true
		}
	}
	for _, item := range ordered {
		wanted[t.byID[item.Import]] = true
	}
	useful := slices.DeleteFunc(t.candidates, func(c *Candidate) bool { return c.auxiliary && !wanted[c] })
	slices.SortStableFunc(useful, func(a, b *Candidate) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name)) })
	return useful
}
