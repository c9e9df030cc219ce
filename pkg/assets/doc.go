// Package assets is where a program that reads Unity data starts.
//
// [Open] takes any Unity input: a serialized file, a bundle, WebGL data, an app
// package or a whole build folder. The [Build] that it returns ranges over
// [File] and [Object] values, opening and decompressing only what is reached.
// An Object reads one field by path, follows pointers into other files, and
// finds the bytes that it streams from a .resS or .resource file. From any part
// of a scene, [Object.Components], [Object.Parent] and [Object.Children] lead on.
// [OpenFS] reads from a file system, and package inspect compares whole builds.
//
// A shipped player has no type trees. The common classes and its scripts decode
// without them; for the rest, give Open some with [WithTypes].
//
// [Object.Decode] reads an object into a Go struct. A [Loader] does so for a
// graph of them, and a [Builder] writes such a graph to a file. Those two belong
// to one goroutine at a time; everything else is safe for concurrent use.
package assets
