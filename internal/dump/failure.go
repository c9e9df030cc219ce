package dump

import "github.com/assetlens/assetlens/pkg/assets"

// ReportFailure tells the observer why an object's values could not be read.
func ReportFailure(observer Observer, o *assets.Object, err error) {
	(&dumper{observer: observer}).report(0, []failure{{o, err}})
}
