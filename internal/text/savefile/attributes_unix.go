//go:build linux || darwin

package savefile

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// maxAttribute is Linux's limit on an extended attribute, and on the list of their names.
const maxAttribute = 64 << 10

// LinkCount returns how many hard links a file has.
func LinkCount(info fs.FileInfo) int { return int(info.Sys().(*syscall.Stat_t).Nlink) }

// copyAttributes gives target the owner, extended attributes and mode of the named file.
func copyAttributes(root *os.Root, name string, info fs.FileInfo, target *os.File) error {
	stat := info.Sys().(*syscall.Stat_t)
	if err := target.Chown(int(stat.Uid), int(stat.Gid)); err != nil {
		return err
	}
	source, err := root.Open(name)
	if err != nil {
		return err
	}
	defer source.Close()
	buffer := make([]byte, maxAttribute)
	size, err := unix.Flistxattr(int(source.Fd()), buffer)
	if errors.Is(err, errors.ErrUnsupported) {
		size = 0
	} else if err != nil {
		return err
	}
	for attribute := range strings.FieldsFuncSeq(string(buffer[:size]), func(r rune) bool { return r == 0 }) {
		size, err := unix.Fgetxattr(int(source.Fd()), attribute, buffer)
		if err == nil {
			err = unix.Fsetxattr(int(target.Fd()), attribute, buffer[:size], 0)
		}
		if err != nil {
			return err
		}
	}
	return target.Chmod(info.Mode()) // last, since a change of owner clears the setuid bit
}
