package spec

// OriginOf returns the field that says what a resource is first filled from, with no Name if it has
// none. Unlike one of its Links, an origin is needed only while the resource is made, and may then
// change or go. An image may also be the cloud's, and an image or a snapshot may be named by its ID.
func OriginOf(s Spec) Link {
	switch s := s.(type) {
	case *Server:
		return imageLink("image", s.Image)
	case *Pool:
		return imageLink("server.image", s.Server.Image)
	case *Volume:
		if s.Snapshot != "" {
			return Link{Field: "snapshot", Kind: KindSnapshot, Name: s.Snapshot}
		}
		return imageLink("image", s.Image)
	case *Snapshot:
		return Link{Field: "source", Kind: KindServer, Or: KindVolume, Name: s.Source}
	default:
		return Link{}
	}
}

func imageLink(field, name string) Link {
	return Link{Field: field, Kind: KindImage, Or: KindSnapshot, Name: name}
}
