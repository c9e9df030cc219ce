// Package archive reads and writes the packages of Unreal Engine 1 to 5: .u,
// .unr, .utx, .upk, .uasset, .umap and their kin.
//
// Start with [Open], or [OpenFS] for a package inside a pak. A [Package] holds
// the name, import and export tables, which never need mappings. An export's
// bytes are read only when [Export.Contents] decodes its properties, class
// defaults and table rows into [Value] trees. Whatever cannot be decoded stays
// as bytes.
//
// Cooked packages often store no version, which is then inferred or given with
// [WithEngine], and unversioned properties, which need [WithMappings].
//
// To treat packages as graphs of Go values instead, [Save] writes everything
// that a root object reaches, and a [Loader] links packages as it opens them. A
// type adds native data with one Serialize method over an [Archive], which
// both loads and saves.
//
// Bytes that do not follow the format give a [*FormatError].
package archive
