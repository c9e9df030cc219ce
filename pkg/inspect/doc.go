// Package inspect does whole jobs on the files of a game: it dumps them, compares
// two builds, checks content against a player, applies edited JSON, and finds
// dependencies. This module's commands run on the same code.
//
// The jobs are the methods of [Unity] and [Unreal], whose zero values are ready to use:
//
//	for change, err := range (inspect.Unity{}).Diff(ctx, "old.bundle", "new.bundle") {
//		...
//	}
//
// One bad file or object hides no other. A job goes on past it, and then returns
// the errors, joined; an iterator yields them among its results. Past the first ten
// of a file, they are only counted. Damage is an [assets.FormatError]. What is no
// fault but leaves a result less than whole, such as objects without a type tree,
// goes to the Warn function.
//
// A job ends early, with the context's error, once its context is done. Nothing
// here prints or touches the network, and all is safe for concurrent use.
package inspect
