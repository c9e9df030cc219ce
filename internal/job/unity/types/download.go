package types

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
)

// downloader fetches one small file into memory.
type downloader struct {
	stall     time.Duration     // how long the server may send nothing
	transport http.RoundTripper // nil for the default, which heeds HTTPS_PROXY
}

func (d downloader) get(ctx context.Context, address *url.URL, r status.Reporter) ([]byte, error) {
	ctx, stop := context.WithTimeoutCause(ctx, limits.DownloadTime, fmt.Errorf("the download took more than %s", limits.DownloadTime))
	defer stop()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(d.stall, func() { cancel(fmt.Errorf("the server sent nothing for %s", d.stall)) })
	defer watchdog.Stop()

	response, err := d.request(ctx, address)
	if err != nil {
		return nil, causeOf(ctx, err)
	}
	defer response.Body.Close()
	if err := refuse(response); err != nil {
		return nil, err
	}
	progress := r.Progress("downloading", max(response.ContentLength, 0))
	data, err := io.ReadAll(watchedReader{io.LimitReader(response.Body, limits.ClassDatabaseSize+1), func(n int) {
		watchdog.Reset(d.stall)
		progress.Add(int64(n))
	}})
	switch {
	case err != nil:
		return nil, fmt.Errorf("the download was cut short after %s: %w", textfmt.Count(len(data), "byte"), causeOf(ctx, err))
	case len(data) > limits.ClassDatabaseSize:
		return nil, errTooLarge()
	}
	return data, nil
}

func (d downloader) request(ctx context.Context, address *url.URL) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	request.Close = true
	client := http.Client{Transport: d.transport, CheckRedirect: checkRedirect}
	return client.Do(request)
}

func checkRedirect(next *http.Request, before []*http.Request) error {
	switch {
	case len(before) > limits.Redirects:
		return fmt.Errorf("the server redirected more than %d times", limits.Redirects)
	case before[len(before)-1].URL.Scheme == "https" && next.URL.Scheme != "https":
		return fmt.Errorf("the server redirected to %s, which is not secure", next.URL.Redacted())
	}
	return nil
}

// refuse returns why a response cannot hold a class database, or nil.
func refuse(response *http.Response) error {
	switch {
	case response.StatusCode != http.StatusOK:
		return fmt.Errorf("the server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	case strings.HasPrefix(response.Header.Get("Content-Type"), "text/html"):
		return errors.New("the server sent a web page, not a class database")
	case response.ContentLength > limits.ClassDatabaseSize:
		return errTooLarge()
	}
	return nil
}

func errTooLarge() error {
	return fmt.Errorf("the download is over the limit of %s for a class database", textfmt.Size(limits.ClassDatabaseSize))
}

// causeOf drops the address from an error, as the caller names it.
func causeOf(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	return err
}

// watchedReader reports the size of each read.
type watchedReader struct {
	io.Reader
	report func(n int)
}

func (w watchedReader) Read(p []byte) (int, error) {
	n, err := w.Reader.Read(p)
	w.report(n)
	return n, err
}
