//go:build production || dev

package gtk

/*
#include <gtk/gtk.h>
#include <stdlib.h>

static gboolean set_primary(gpointer text) {
	gtk_clipboard_set_text(gtk_clipboard_get(GDK_SELECTION_PRIMARY), text, -1);
	return G_SOURCE_REMOVE;
}

static void write_primary(char *text) {
	g_idle_add_full(G_PRIORITY_DEFAULT, set_primary, text, free);
}

static void primary_received(GtkClipboard *clipboard, const gchar *text, gpointer answers) {
	g_async_queue_push(answers, g_strdup(text != NULL ? text : ""));
}

static gboolean request_primary(gpointer answers) {
	gtk_clipboard_request_text(gtk_clipboard_get(GDK_SELECTION_PRIMARY), primary_received, answers);
	return G_SOURCE_REMOVE;
}

static char *read_primary(void) {
	GAsyncQueue *answers = g_async_queue_new();
	g_idle_add_full(G_PRIORITY_DEFAULT, request_primary, answers, NULL);
	char *text = g_async_queue_pop(answers);
	g_async_queue_unref(answers);
	return text;
}
*/
import "C"

// WritePrimary makes text the primary selection.
func WritePrimary(text string) {
	C.write_primary(C.CString(text))
}

// ReadPrimary returns the primary selection's text. It waits for the main thread, and so must not be called on it.
func ReadPrimary() string {
	text := C.read_primary()
	defer C.g_free(C.gpointer(text))
	return C.GoString(text)
}
