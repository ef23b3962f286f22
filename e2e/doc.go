// Package e2e tests the built binary from outside: as a process, through its API and in a browser,
// on the simulator and on the lab.
//
// These tests watch other processes, which run on the real clock. They poll for what they expect,
// and never assert how long it took; speed is shown by the benchmarks.
package e2e
