package web

import (
	"cmp"
	"slices"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// More than this in one drawing would be a tangle, so a larger group is drawn as several.
const mostInCluster = 10

// unmappedKinds are what nearly everything links to, or nothing. Any other kind is drawn, by its spec's links.
var unmappedKinds = []spec.Kind{spec.KindSecurityGroup, spec.KindIdentity, spec.KindCredential, spec.KindEnvironment, spec.KindImage, spec.KindSnapshot, spec.KindSpread}

// mapNode is a resource on the map, with its links.
type mapNode struct {
	*models.Resource
	// uses is what it links to and near that with what links to it, both without its networks.
	uses, near, networks []*mapNode
	servers              []*models.Resource
	placed               bool
}

// cluster is resources that are drawn together.
type cluster []*mapNode

// area is a network and what is on it. The last may have no network.
type area struct {
	network  *mapNode
	clusters []cluster
	// size and ailing count all of it, also what a page leaves out.
	size, ailing int
}

// mapAreas sorts resources, which come by name, into areas. Each is drawn with its links in the
// area of its first network, or that of what it is attached to, and alone in those of its others.
func mapAreas(resources []*models.Resource) (areas []*area) {
	nodes, areaOf := linkNodes(resources), map[*mapNode]*area{}
	for _, n := range append(nodes, nil) {
		if n == nil || n.Kind == spec.KindNetwork {
			areaOf[n] = &area{network: n}
			areas = append(areas, areaOf[n])
		}
	}
	for _, n := range nodes {
		for i, network := range n.networks {
			if i > 0 {
				areaOf[network].clusters = append(areaOf[network].clusters, cluster{n})
			} else {
				areaOf[network].gather(n)
			}
		}
	}
	for _, n := range nodes {
		if n.Kind != spec.KindNetwork {
			areaOf[nil].gather(n)
		}
	}
	for _, a := range areas {
		// Like sizes side by side leave few gaps.
		slices.SortStableFunc(a.clusters, func(x, y cluster) int { return cmp.Compare(len(y), len(x)) })
		a.count()
	}
	return slices.DeleteFunc(areas, func(a *area) bool { return a.network == nil && a.size == 0 })
}

func linkNodes(resources []*models.Resource) (nodes []*mapNode) {
	byName := map[string]*mapNode{}
	for _, r := range resources {
		if !isReplica(r) {
			byName[r.Name] = &mapNode{Resource: r}
			nodes = append(nodes, byName[r.Name])
		}
	}
	for _, r := range resources {
		if pool := byName[r.Parent]; pool != nil && isReplica(r) {
			pool.servers = append(pool.servers, r)
		}
	}
	for _, n := range nodes {
		for _, name := range linkedNames(n.Resource) {
			switch target := byName[name]; {
			case target == nil || slices.Contains(n.uses, target) || slices.Contains(n.networks, target):
			case target.Kind == spec.KindNetwork:
				n.networks = append(n.networks, target)
			default:
				n.uses, n.near, target.near = append(n.uses, target), append(n.near, target), append(target.near, n)
			}
		}
	}
	return nodes
}

// gather adds all that can be reached from a node without leaving the area. Where that takes several
// clusters, each repeats what it hangs from.
func (a *area) gather(start *mapNode) {
	var current cluster
	var visit func(n, from *mapNode)
	visit = func(n, from *mapNode) {
		if n.placed || len(n.networks) > 0 && n.networks[0] != a.network {
			return
		}
		// A server stays with its volumes for as long as there is any room.
		if len(current) >= mostInCluster || len(n.networks) > 0 && len(current) > 2 && len(current)+len(n.uses) >= mostInCluster {
			a.clusters, current = append(a.clusters, current), nil
		}
		if from != nil && !slices.Contains(current, from) {
			current = append(current, from)
		}
		n.placed, current = true, append(current, n)
		for _, exclusive := range []bool{true, false} {
			for _, next := range n.near {
				if (len(next.near) == 1) == exclusive {
					visit(next, n)
				}
			}
		}
	}
	if visit(start, nil); len(current) > 0 {
		a.clusters = append(a.clusters, current)
	}
}

func (a *area) count() {
	a.size, a.ailing = 0, 0
	seen := map[*mapNode]bool{}
	for _, n := range slices.Concat(a.clusters...) {
		if !seen[n] {
			seen[n], a.size = true, a.size+1
			if slices.Contains(ailingStates, n.State) {
				a.ailing++
			}
		}
	}
}
