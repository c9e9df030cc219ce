package edit

import "github.com/assetlens/assetlens/internal/jsonedit"

// OnlyRecord returns the one record that the JSON file at path must hold.
func OnlyRecord(path string) (jsonedit.Value, error) { return onlyRecord(path) }
