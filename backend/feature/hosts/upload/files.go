package upload

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"heed/backend/api"
	"heed/backend/sys/lookup"
)

const pictureName = "picture.png"

type file struct {
	name string
	size int64
	open func() (io.ReadCloser, error)
}

// filesOf refuses the whole request if one of its files cannot be copied.
func filesOf(request api.Upload) ([]file, error) {
	var files []file
	for _, path := range request.Paths {
		found, err := fileAt(path)
		if err != nil {
			return nil, fmt.Errorf("%q: %w", filepath.Base(path), cause(err))
		}
		files = append(files, found)
	}
	if request.Picture != "" {
		picture, err := base64.StdEncoding.DecodeString(request.Picture)
		if err != nil {
			return nil, fmt.Errorf("the picture is not base64: %w", err)
		}
		open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(picture)), nil }
		files = append(files, file{name: pictureName, size: int64(len(picture)), open: open})
	}
	if len(files) == 0 {
		return nil, errors.New("no file was given")
	}
	for _, f := range files {
		if f.size > api.MaxUpload {
			return nil, fmt.Errorf("%q is over the limit of %d MiB", f.name, api.MaxUpload>>20)
		}
	}
	return files, nil
}

func fileAt(path string) (file, error) {
	if !filepath.IsAbs(path) {
		return file{}, errors.New("its full path is needed")
	}
	mended := lookup.Mend(path)
	info, err := lookup.Stat(mended)
	switch {
	case err != nil:
		return file{}, err
	case info.IsDir():
		return file{}, errors.New("it is a folder. Drop the files in it, or an archive of it")
	case !info.Mode().IsRegular():
		return file{}, errors.New("it is not an ordinary file")
	}
	open := func() (io.ReadCloser, error) { return os.Open(mended) }
	content, err := open()
	if err != nil {
		return file{}, err
	}
	return file{name: filepath.Base(path), size: info.Size(), open: open}, content.Close()
}
