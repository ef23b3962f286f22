package infra

// Respell returns was with the spelling that now has for each thing that is in fact the same: an
// image by ID in place of its name, or the default external network by name. Both are of one type.
func Respell(was, now Params, seen Facts, inv *Inventory) Params {
	if inv == nil {
		return was
	}
	// An image's name may have passed to another since, so what counts is the ID that was seen.
	image := func(was, now string) string {
		if found, err := inv.Image(now); err == nil && found.ID == seen.Image {
			return now
		}
		return was
	}
	switch now := now.(type) {
	case *Server:
		server := *was.(*Server)
		server.Flavor = respell(server.Flavor, now.Flavor, inv.Flavor)
		if server.Image = image(server.Image, now.Image); server.BootVolume != "" {
			server.Image = now.Image // its boot volume is what the image makes
		}
		return &server
	case *Volume:
		volume := *was.(*Volume)
		volume.Image = image(volume.Image, now.Image)
		return &volume
	case *Database:
		database := *was.(*Database)
		database.Flavor = respell(database.Flavor, now.Flavor, inv.Flavor)
		return &database
	case *Router:
		if found, err := inv.ExternalNetwork(now.External); err == nil && found.ID == seen.Gateway {
			return now
		}
	case *FloatingIP:
		address := *was.(*FloatingIP)
		address.External = respell(address.External, now.External, inv.ExternalNetwork)
		return &address
	case *BorrowedNetwork:
		return &BorrowedNetwork{respell(was.(*BorrowedNetwork).Name, now.Name, inv.Network)}
	}
	return was
}

func respell[T comparable](was, now string, find func(string) (T, error)) string {
	before, wasErr := find(was)
	if after, err := find(now); wasErr == nil && err == nil && before == after {
		return now
	}
	return was
}
