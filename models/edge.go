package models

import "gorm.io/gorm/clause"

// EdgeKind is how one object depends on another.
type EdgeKind string

// The kinds of edge.
const (
	// EdgeNeeds is made after its target, and deleted before it.
	EdgeNeeds EdgeKind = "needs"
	// EdgePartOf is EdgeNeeds, but when its target is deleted it goes too, with no call of its own.
	EdgePartOf EdgeKind = "part_of"
	// EdgePlacedBy is made where the first of such targets to be ready is. It has no say in deletion.
	EdgePlacedBy EdgeKind = "placed_by"
	// EdgeFrom is made after its target, which stays until it is first ready. After that, either may go or be replaced.
	EdgeFrom EdgeKind = "from"
	// EdgeAfter is made or changed once its target has settled, be it made or gone. It has no say in deletion.
	EdgeAfter EdgeKind = "after"
	// EdgeGuards has no say in making. When both are to go, its target stays until it is gone.
	EdgeGuards EdgeKind = "guards"
	// EdgeRelieves has no say in making. Its target, which is to go, stays until it is ready.
	EdgeRelieves EdgeKind = "relieves"
	// EdgeAmong is one of many with that target, which are made or changed one at a time, in any order.
	// One that gives up on another resource fails its own only once the rest of that is done.
	EdgeAmong EdgeKind = "among"
)

// Bears reports whether the object is built on the edge's target.
func (k EdgeKind) Bears() bool { return k == EdgeNeeds || k == EdgePartOf }

// Edge is a dependency of one object on another, of any resource of the team.
type Edge struct {
	ObjectID string `gorm:"primaryKey"`
	TargetID string `gorm:"primaryKey"`
	Kind     EdgeKind
	// Stale is an edge that is no longer wanted, but holds until the cloud has been told so: a port
	// is in a group until its update is through.
	Stale bool
}

// SaveEdges stores edges, new or changed.
func (tx *Tx) SaveEdges(edges []Edge) error {
	if len(edges) == 0 {
		return nil
	}
	return tx.db.Clauses(clause.OnConflict{UpdateAll: true}).Create(&edges).Error
}

// DropStaleEdges forgets what a settled object no longer depends on.
func (tx *Tx) DropStaleEdges(objectID string) error {
	return tx.db.Where("object_id = ? AND stale", objectID).Delete(&Edge{}).Error
}

// EdgesFrom returns what these objects depend on.
func (r Reader) EdgesFrom(objectIDs []string) ([]Edge, error) {
	return among[Edge](r.db.Order("target_id"), "object_id IN ?", objectIDs)
}

// EdgesTo returns the edges by which objects that are not tombstones depend on these.
func (r Reader) EdgesTo(objectIDs []string) ([]Edge, error) {
	return among[Edge](r.db.Select("edges.*").Joins("JOIN objects ON objects.id = object_id").
		Where("state <> ?", ObjectGone).Order("object_id"), "target_id IN ?", objectIDs)
}

// AwaitingNeighbours returns the resources that have an object which is next to one of these and
// waits for a dependency.
func (r Reader) AwaitingNeighbours(objectIDs []string) (resourceIDs []string, err error) {
	err = r.db.Raw(`
		SELECT resource_id FROM edges JOIN objects ON id = object_id WHERE target_id IN @ids AND wait_reason = @reason
		UNION
		SELECT resource_id FROM edges JOIN objects ON id = target_id WHERE object_id IN @ids AND wait_reason = @reason
		ORDER BY 1`, map[string]any{"ids": objectIDs, "reason": ReasonDependency}).Scan(&resourceIDs).Error
	return resourceIDs, err
}
