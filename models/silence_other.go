//go:build !linux

package models

import "syscall"

// limitSilence leaves that to the system.
func limitSilence(string, string, syscall.RawConn) error { return nil }
