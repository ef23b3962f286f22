// Package contract holds one suite of raw HTTP calls that runs against both the simulated cloud and
// a real OpenStack. Where the two differ, the simulator is wrong.
//
// The real half runs when SLIPWAY_TEST_LAB holds the path of the lab's clouds.yaml. Others may be
// using the lab: a test names what it makes contract-…, removes it, and assumes nothing about the rest.
package contract
