// Package flatbuffers compares blobs with native Go structs and with
// FlatBuffers. It is a module of its own so that the main module does not
// depend on FlatBuffers. Each benchmark alternates the contenders and reports
// their ratios:
//
//	go test -C benchmarks/flatbuffers -bench .
package flatbuffers
