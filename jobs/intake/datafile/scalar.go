package datafile

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

var truths = map[string]bool{
	"true": true, "yes": true, "y": true, "on": true,
	"false": false, "no": false, "n": false, "off": false,
}

// setScalar reads a node as what its target is, however it was quoted.
func setScalar(n *Node, target reflect.Value) error {
	switch word := strings.ToLower(strings.TrimSpace(n.Text)); {
	case target.Kind() == reflect.String:
		return setText(n, target)
	case target.Kind() == reflect.Bool:
		truth, ok := truths[word]
		if !ok {
			return errors.New("must be true or false")
		}
		target.SetBool(truth)
	case target.CanInt():
		// Programs write 10.0 for 10. A leading zero does not make it octal.
		number, err := strconv.ParseInt(strings.TrimSuffix(word, ".0"), 10, target.Type().Bits())
		if errors.Is(err, strconv.ErrRange) {
			return errors.New("is out of range")
		} else if err != nil {
			return errors.New("must be a whole number, in digits and with no unit")
		}
		target.SetInt(number)
	default:
		panic(fmt.Sprintf("datafile: cannot read a field of type %v", target.Type()))
	}
	return nil
}

func setText(n *Node, target reflect.Value) error {
	switch {
	case n.Shape != Scalar:
		return fmt.Errorf("must be text, not %v; put it in quotes or, if it has several lines, indent it after a |", n.Shape)
	case strings.ContainsRune(n.Text, 0):
		return errors.New("must not hold a NUL character")
	}
	target.SetString(n.Text)
	return nil
}
