package openstack

func is(err error, class Class) bool { return err != nil && Classify(err).Class == class }

func reclassify(err error, class Class) error {
	e := *Classify(err)
	e.Class = class
	return &e
}

// unsent marks the failure of a read that comes before a change: the change was not sent.
func unsent(err error) error {
	if is(err, Unknown) {
		return reclassify(err, Unavailable)
	}
	return err
}

// listFailed keeps a 404 for a whole list from being taken as one for an object.
func listFailed(err error) error {
	if is(err, NotFound) {
		return reclassify(err, Unavailable)
	}
	return err
}

// forgiveAbsence takes what is not there for no error.
func forgiveAbsence(err error) error {
	if is(err, NotFound) {
		return nil
	}
	return err
}

// optional forgives a list that the cloud's policy withholds, or that it does not have.
func optional(err error) error {
	if e := Classify(err); e != nil && e.Status != 0 && (e.Class == Refused || e.Class == NotFound) {
		return nil
	}
	return err
}
