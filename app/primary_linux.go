package app

import "heed/app/gtk"

func (w *window) readPrimary() string {
	<-w.ready
	return gtk.ReadPrimary()
}

func (w *window) writePrimary(text string) {
	<-w.ready
	gtk.WritePrimary(text)
}
