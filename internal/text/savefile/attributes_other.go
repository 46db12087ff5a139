//go:build !linux && !darwin

package savefile

import (
	"errors"
	"io/fs"
	"os"
)

// LinkCount returns how many hard links a file has.
func LinkCount(fs.FileInfo) int { return 1 }

// copyAttributes cannot copy owners and access lists here, so files are overwritten in place.
func copyAttributes(*os.Root, string, fs.FileInfo, *os.File) error { return errors.ErrUnsupported }
