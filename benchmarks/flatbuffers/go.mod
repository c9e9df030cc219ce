module github.com/assetlens/assetlens/benchmarks/flatbuffers

go 1.26.0

replace github.com/assetlens/assetlens => ../..

require (
	github.com/google/flatbuffers v25.12.19+incompatible
	github.com/assetlens/assetlens v0.0.0-00010101000000-000000000000
)

require (
	github.com/edsrzf/mmap-go v1.2.0 // indirect
	github.com/klauspost/compress v1.20.5 // indirect
	golang.org/x/crypto v0.60.0 // indirect
	golang.org/x/sys v0.50.0 // indirect
	golang.org/x/text v0.44.0 // indirect
)
