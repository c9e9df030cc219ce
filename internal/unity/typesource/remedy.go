package typesource

import (
	"errors"

	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/internal/unity/scriptlayout"
	"github.com/assetlens/assetlens/pkg/serialized"
)

// InstallCommand is what every hint about a missing class database names.
const InstallCommand = "binary2text types install"

// IL2CPPRemedy ends a sentence that says what can stand in for IL2CPP code that cannot be read.
const IL2CPPRemedy = "pass --managed with the Managed folder that Unity leaves beside the player,\nin NAME" + il2cppBackup + ", or --types with a build that has type trees."

// ErrShortTree is the cause when objects go on past the last field of a tree from
// outside their file, as the PlayerSettings of Unity 6.0 and 6.1 do.
var ErrShortTree = errors.New("the known layout is shorter than the object")

// Remedy tells the user of a command how to supply the tree of a type, given why it has none.
func Remedy(t *serialized.Type, why error) string {
	const borrow = "pass --types with a build that has type trees"
	_, codeFailed := errors.AsType[SourceError](why)
	missing, isMissing := errors.AsType[*scriptlayout.MissingError](why)
	switch {
	case isMissing && missing.IL2CPP:
		return "The player cannot read it either, which matters only if the game loads it: binary2text check tells."
	case errors.Is(why, ErrShortTree):
		return "The file is sound: Unity stores more of this class than its type tree lists. pack keeps the rest."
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
	return "Pass --managed with the player's Managed folder or its IL2CPP build, or " + borrow + "."
}
