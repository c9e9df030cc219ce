package cli

import (
	"io"
	"os"

	"github.com/assetlens/assetlens/internal/base/textfmt"
)

func colourOf(w io.Writer) textfmt.Colour {
	return textfmt.Colour(os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && isTerminal(w) && enableEscapes(w.(*os.File)))
}
