package web

import (
	"slices"
	"strconv"
	"strings"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models/spec"
)

// launchesSeveral reports whether the form has a count.
func (e *editor) launchesSeveral() bool { return e.stored == nil && e.kind == spec.KindServer }

// several is the form's count, or 0 unless that is a sound one above 1.
func (e *editor) several() int {
	if n, _ := strconv.Atoi(e.or("count", "")); e.launchesSeveral() && n > 1 && n <= intake.MaxCount {
		return n
	}
	return 0
}

// stem is what the form's name is numbered from. The suggested server-1 makes server-1 and server-2.
func (e *editor) stem(name string) string {
	if e.several() > 0 {
		return strings.TrimSuffix(name, "-1")
	}
	return name
}

// readCount gives the count to the form's resource, and to each made on the way that only one of them can have.
func (e *editor) readCount(d *draft) {
	if e.launchesSeveral() && e.several() == 0 && e.or("count", "1") != "1" {
		d.faults.Add(ownItem+"count", "must be a whole number from 1 to %d", intake.MaxCount)
	}
	if d.items[0].Count = e.several(); e.several() == 0 {
		return
	}
	for i := range d.items[1:] {
		if item := &d.items[i+1]; slices.ContainsFunc(d.items[0].Spec.Links(), func(l spec.Link) bool { return l.Exclusive && l.Name == item.Name }) {
			item.Count = e.several()
		}
	}
}

// numberedNames lists what a name stands for with a count.
func numberedNames(name string, count int) (names []string) {
	for n := 1; n <= count; n++ {
		names = append(names, intake.Numbered(name, n))
	}
	return names
}

// freeStem is freeName for what is made on the way: with the form's count, its numbered names are free too.
func (e *editor) freeStem(like string, items []intake.Item) (string, error) {
	const longest = 52 // which leaves room for two numbers
	if e.several() > 0 {
		like = like[max(0, len(like)-longest):]
	}
	for items = slices.Clone(items); ; {
		name, err := e.freeName(like, items)
		if err != nil || e.several() == 0 {
			return name, err
		}
		numbered := numberedNames(name, e.several())
		taken, err := e.db.ResourcesNamed(e.team.ID, numbered)
		if err != nil || len(taken) == 0 && !slices.Contains(numberedNames(e.name(), e.several()), name) {
			return name, err
		}
		items = append(items, intake.Item{Name: name})
	}
}

// foldPlan lists the resources of a count as their first, under a name for them all.
func (e *editor) foldPlan(d *draft) {
	const listed = 3
	for _, item := range d.items {
		names := numberedNames(item.Name, item.Count)
		for _, name := range names {
			e.outlines[name] = e.outlines[item.Name]
		}
		first := slices.IndexFunc(e.plan.Resources, func(r intake.PlannedResource) bool { return slices.Contains(names, r.Name) })
		if len(names) > listed && first >= 0 {
			all := names[0] + " to " + names[len(names)-1]
			e.plan.Resources[first].Name, e.outlines[all] = all, "Each: "+e.outlines[item.Name]
			e.plan.Resources = slices.DeleteFunc(e.plan.Resources, func(r intake.PlannedResource) bool { return slices.Contains(names, r.Name) })
		}
	}
}

func (e *editor) countHint() string {
	if e.several() == 0 {
		return "Several get numbered names."
	}
	return "Their names end in -1 to " + intake.Numbered("", e.several()) + "."
}
