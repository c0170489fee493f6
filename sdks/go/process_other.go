//go:build !unix

// How the runtime is started elsewhere than on Unix.

package snaffle

import "syscall"

func detached() *syscall.SysProcAttr { return nil }
