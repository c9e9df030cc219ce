package pak

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/assetlens/assetlens/pkg/pak"
)

// Versions are the names of the versions that can be written. 8a is the form of Unreal 4.22.
func Versions() []string { return []string{"3", "4", "5", "6", "7", "8a", "8", "9", "10", "11"} }

// SetVersion sets the version from one of [Versions].
func SetVersion(o *pak.WriteOptions, name string) (err error) {
	name, o.Version8a = strings.CutSuffix(name, "a")
	o.Version, err = strconv.Atoi(name)
	return err
}

func versionName(o pak.WriteOptions) string {
	if o.Version8a {
		return "8a"
	}
	return strconv.Itoa(o.Version)
}

func describe(o pak.WriteOptions) string {
	return fmt.Sprintf("pak version %s, mounted at %s", versionName(o), o.MountPoint)
}

// Flags returns the flags of "pkgdump pak" that give these options. A mount point
// comes from a file, so one that a shell would act on is left for the user to quote.
func Flags(o pak.WriteOptions) string {
	mount := o.MountPoint
	switch {
	case strings.ContainsAny(mount, "\"'`$\\!%\r\n"):
		mount = "PATH"
	case mount == "":
		mount = "/"
	case strings.ContainsAny(mount, " \t&|;<>()[]{}*?#~^,"):
		mount = `"` + mount + `"`
	}
	return "--pak-version " + versionName(o) + " --mount " + mount
}
