package limits

import "time"

const (
	// DownloadStall bounds how long a server may send nothing.
	DownloadStall = 30 * time.Second

	// DownloadTime bounds a whole download, against a server that trickles.
	DownloadTime = 10 * time.Minute

	// Redirects bounds the redirects that a download follows.
	Redirects = 10
)
