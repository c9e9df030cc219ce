// Package assets is where a program that reads Unity data starts.
//
// [Open] takes any Unity input: a serialized file, a bundle, WebGL data, an app
// package or a whole build folder. The [Build] that it returns ranges over
// [File] and [Object] values, opening and decompressing only what is reached.
// An Object reads one field by path, follows pointers into other files, and
// finds the bytes that it streams from a .resS or .resource file.
//
// Everything here is safe for concurrent use.
package assets
