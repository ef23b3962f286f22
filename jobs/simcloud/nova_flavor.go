package simcloud

import "slices"

type flavor struct {
	ID, Name         string
	VCPUs, RAM, Disk int
}

func (f *flavor) key() string { return f.ID }

func flavorSummary(c *call, f *flavor) object {
	return object{"id": f.ID, "name": f.Name, "links": novaLinks(c, "/flavors/"+f.ID)}
}

func flavorView(c *call, f *flavor) object {
	view := object{
		"id": f.ID, "name": f.Name, "vcpus": f.VCPUs, "ram": f.RAM, "disk": f.Disk, "swap": "", "rxtx_factor": 1.0,
		"OS-FLV-EXT-DATA:ephemeral": 0, "OS-FLV-DISABLED:disabled": false, "os-flavor-access:is_public": true,
		"links": novaLinks(c, "/flavors/"+f.ID),
	}
	if c.minor >= 55 {
		view["description"] = nil
	}
	return view
}

func listFlavors(view func(*call, *flavor) object) handler {
	return func(c *call) (any, error) {
		return pager[*flavor]{
			size: maxPage, max: maxPage, order: byKey[*flavor],
			marker: novaMarker(func(id string) (*flavor, bool) { return find(flavors, id) }),
		}.answer(c, "flavors", slices.Clone(flavors), func(f *flavor) object { return view(c, f) })
	}
}

func showFlavor(c *call) (any, error) {
	f, ok := find(flavors, c.PathValue("id"))
	if !ok {
		return nil, notFound("Flavor %s could not be found.", c.PathValue("id"))
	}
	return object{"flavor": flavorView(c, f)}, nil
}
