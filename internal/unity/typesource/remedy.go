package typesource

import (
	"errors"

	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/pkg/serialized"
)

const databaseHome = "https://github.com/AssetRipper/Tpk"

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
		return "Get a newer class database from " + databaseHome + ", or " + borrow + "."
	case t.Class != classid.MonoBehaviour:
		return databaseRemedy()
	case errors.Is(why, ErrIL2CPP):
		return "To read its scripts, " + IL2CPPRemedy
	case codeFailed:
		return "Pass --managed with all the assemblies that this was built with, or run binary2text check on the player."
	}
	return "Pass --managed with the player's Managed folder, or " + borrow + "."
}

// databaseRemedy says where to get a class database and where to put it.
func databaseRemedy() string {
	place := "name it in " + Variable
	if folder := ConfigFolder(); folder != "" {
		place = "put it in " + folder
	}
	return "Get a class database (any \"Type Tree Tpk\" at " + databaseHome + ")\nand " + place + ", or pass it with --types."
}
