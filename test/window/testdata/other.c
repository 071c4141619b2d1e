// Another program's window, in the screen's top left corner. Dragging from it carries the URI given as its argument.
#include <gtk/gtk.h>

static void give_uri(GtkWidget *source, GdkDragContext *drag, GtkSelectionData *selection, guint info, guint time, char **uris) {
	gtk_selection_data_set_uris(selection, uris);
}

int main(int argc, char **argv) {
	gtk_init(&argc, &argv);
	GtkWidget *window = gtk_window_new(GTK_WINDOW_TOPLEVEL), *source = gtk_event_box_new();
	gtk_window_set_title(GTK_WINDOW(window), "Other");
	gtk_window_set_default_size(GTK_WINDOW(window), 60, 60);
	gtk_window_move(GTK_WINDOW(window), 0, 0);
	gtk_container_add(GTK_CONTAINER(window), source);
	gtk_drag_source_set(source, GDK_BUTTON1_MASK, NULL, 0, GDK_ACTION_COPY);
	gtk_drag_source_add_uri_targets(source);
	g_signal_connect(source, "drag-data-get", G_CALLBACK(give_uri), argv + 1);
	gtk_widget_show_all(window);
	gtk_main();
}
