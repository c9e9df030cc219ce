package typesource

import (
	"errors"

	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/pkg/serialized"
)

// InstallCommand is what every hint about a missing class database names.
const InstallCommand = "binary2text types install"

// IL2CPPRemedy ends a sentence that says how to supply the code of an IL2CPP player.
const IL2CPPRemedy = "pass --managed with the Managed folder that Unity leaves beside the player,\nin NAME" + il2cppBackup + ", or --types with a build that has type trees."

// Remedy tells the user of a command how to supply the tree of a type, given why it has none.
func Remedy(t *serialized.Type, why error) string {
	const borrow = "pass --types with a build that has type trees"
	_, codeFailed := errors.AsType[SourceError](why)
	switch {
	case !t.TreeHash.IsZero():
		return "Its tree was moved to a .typetreedata file by the build: pass that with --types."
	case errors.Is(why, ErrNotInDatabase):
		return "Run '" + InstallCommand + " --newest' for a newer class database, or " + borrow + "."
	case t.Class != classid.MonoBehaviour:
		return "Run '" + InstallCommand + "' to download a class database, or pass one with --types."
	case errors.Is(why, ErrIL2CPP):
		return "To read its scripts, " + IL2CPPRemedy
	case codeFailed:
		return "Pass --managed with all the assemblies that this was built with, or run binary2text check on the player."
	}
	return "Pass --managed with the player's Managed folder, or " + borrow + "."
}
