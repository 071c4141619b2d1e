//go:build production || dev

#include "gtk_linux.h"

#include <gtk/gtk.h>
#include <stdlib.h>
#include <string.h>
#include <webkit2/webkit2.h>
#ifdef GDK_WINDOWING_X11
#include <gdk/gdkx.h>
#endif

// A page that dies as it loads is tried again at this pace, not in a tight loop.
#define RELOAD_PAUSE_MS 500
// WebKit repaints for every blink of the caret, even in xterm.js's invisible input field, and for
// every frame when blinking is off. Only a blink that takes weeks lets an idle window rest.
#define STEADY_CARET_MS G_MAXINT
// The size of XQueryKeymap's answer.
#define KEYMAP_BYTES 32
// A key may be let go before the window has the keyboard back, so no event can be counted on.
#define RELEASE_POLL_MS 10
// By now a key that is still down has begun to repeat, and the page follows it by itself.
#define RELEASE_PATIENCE_MS 3000

static WebKitWebView *find_web_view(GList *widgets) {
	WebKitWebView *found = NULL;
	for (GList *each = widgets; each != NULL && found == NULL; each = each->next) {
		if (WEBKIT_IS_WEB_VIEW(each->data)) {
			found = each->data;
		} else if (GTK_IS_CONTAINER(each->data)) {
			found = find_web_view(gtk_container_get_children(each->data));
		}
	}
	g_list_free(widgets);
	return found;
}

static WebKitWebView *web_view(void) {
	return find_web_view(gtk_window_list_toplevels());
}

int heed_prepare(char *desktop_id, char *name) {
	g_set_prgname(desktop_id);
	g_set_application_name(name);
	free(desktop_id);
	free(name);
	if (!gtk_init_check(NULL, NULL)) {
		return FALSE;
	}
	g_object_set(gtk_settings_get_default(), "gtk-cursor-blink", TRUE, "gtk-cursor-blink-time", STEADY_CARET_MS, NULL);
	return TRUE;
}

bool heed_is_on_wayland(void) {
	return g_str_equal(G_OBJECT_TYPE_NAME(gdk_display_get_default()), "GdkWaylandDisplay");
}

void heed_largest_work_area(int *width, int *height) {
	GdkDisplay *display = gdk_display_get_default();
	for (int each = 0; each < gdk_display_get_n_monitors(display); each++) {
		GdkRectangle area;
		gdk_monitor_get_workarea(gdk_display_get_monitor(display, each), &area);
		*width = MAX(*width, area.width);
		*height = MAX(*height, area.height);
	}
}

static gboolean refuse_to_leave(WebKitWebView *view, WebKitPolicyDecision *decision, WebKitPolicyDecisionType type) {
	if (type == WEBKIT_POLICY_DECISION_TYPE_RESPONSE) {
		return FALSE;
	}
	WebKitNavigationAction *action = webkit_navigation_policy_decision_get_navigation_action(WEBKIT_NAVIGATION_POLICY_DECISION(decision));
	const char *target = webkit_uri_request_get_uri(webkit_navigation_action_get_request(action));
	if (type == WEBKIT_POLICY_DECISION_TYPE_NAVIGATION_ACTION && g_str_has_prefix(target, "wails://")) {
		return FALSE;
	}
	webkit_policy_decision_ignore(decision);
	return TRUE;
}

static gboolean reload(gpointer view) {
	webkit_web_view_reload(view);
	return G_SOURCE_REMOVE;
}

static void reload_soon(WebKitWebView *view) {
	g_timeout_add(RELOAD_PAUSE_MS, reload, view);
}

// WebKit learns an element's tooltip a moment after the pointer has reached it, and again only at the next move.
// After a quick click, that tooltip would come up over the menu or dialog that the click has opened.
static bool has_clicked_since_moving;

static gboolean follow_pointer(GtkWidget *view, GdkEvent *event) {
	if (event->type == GDK_BUTTON_PRESS || event->type == GDK_MOTION_NOTIFY) {
		has_clicked_since_moving = event->type == GDK_BUTTON_PRESS;
	}
	return FALSE;
}

static gboolean withhold_tooltip(GtkWidget *view) {
	if (has_clicked_since_moving) {
		g_signal_stop_emission_by_name(view, "query-tooltip");
	}
	return FALSE;
}

static gboolean guard_page(gpointer unused) {
	WebKitWebView *view = web_view();
	g_signal_connect(view, "decide-policy", G_CALLBACK(refuse_to_leave), NULL);
	g_signal_connect(view, "web-process-terminated", G_CALLBACK(reload_soon), NULL);
	g_signal_connect(view, "event", G_CALLBACK(follow_pointer), NULL);
	g_signal_connect(view, "query-tooltip", G_CALLBACK(withhold_tooltip), NULL);
	return G_SOURCE_REMOVE;
}

void heed_guard_page(void) {
	g_idle_add(guard_page, NULL);
}

// A window manager refuses the focus to a request that is older than the user's last input.
static guint32 now_on_display(GtkWidget *window) {
#ifdef GDK_WINDOWING_X11
	GdkWindow *surface = gtk_widget_get_window(window);
	if (GDK_IS_X11_WINDOW(surface)) {
		return gdk_x11_get_server_time(surface);
	}
#endif
	return GDK_CURRENT_TIME;
}

static gboolean raise_window(gpointer token) {
	GtkWidget *window = gtk_widget_get_toplevel(GTK_WIDGET(web_view()));
	if (*(char *)token != '\0') {
		gtk_window_set_startup_id(GTK_WINDOW(window), token);
	}
	gtk_window_present_with_time(GTK_WINDOW(window), now_on_display(window));
	return G_SOURCE_REMOVE;
}

void heed_raise(char *token) {
	g_idle_add_full(G_PRIORITY_DEFAULT_IDLE, raise_window, token, free);
}

// key_wait follows the keys that were down when it began, one bit for each.
struct key_wait {
	char down[KEYMAP_BYTES];
	gint64 deadline;
	GAsyncQueue *done;
};

// Only X11 goes on repeating a key in the next window that gets the keyboard.
static void read_keys_down(char down[KEYMAP_BYTES]) {
#ifdef GDK_WINDOWING_X11
	GdkDisplay *display = gdk_display_get_default();
	if (GDK_IS_X11_DISPLAY(display)) {
		XQueryKeymap(gdk_x11_display_get_xdisplay(display), down);
	}
#endif
}

static gboolean check_release(gpointer data) {
	struct key_wait *wait = data;
	char now[KEYMAP_BYTES] = {0};
	read_keys_down(now);
	bool held = false;
	for (int i = 0; i < KEYMAP_BYTES; i++) {
		wait->down[i] &= now[i];
		held = held || wait->down[i] != 0;
	}
	if (held && g_get_monotonic_time() < wait->deadline) {
		return G_SOURCE_CONTINUE;
	}
	g_async_queue_push(wait->done, wait);
	return G_SOURCE_REMOVE;
}

void heed_await_key_release(void) {
	struct key_wait wait = {
		.deadline = g_get_monotonic_time() + RELEASE_PATIENCE_MS * G_TIME_SPAN_MILLISECOND,
		.done = g_async_queue_new(),
	};
	memset(wait.down, 0xff, KEYMAP_BYTES);
	g_timeout_add(RELEASE_POLL_MS, check_release, &wait);
	g_async_queue_pop(wait.done);
	g_async_queue_unref(wait.done);
}

static gboolean prefer_dark(gpointer dark) {
	const char *property = "gtk-application-prefer-dark-theme";
	if (dark) {
		g_object_set(gtk_settings_get_default(), property, TRUE, NULL);
	} else {
		// Resetting alone tells nobody of the change.
		g_object_set(gtk_settings_get_default(), property, FALSE, NULL);
		gtk_settings_reset_property(gtk_settings_get_default(), property);
	}
	return G_SOURCE_REMOVE;
}

void heed_prefer_dark(bool dark) {
	g_idle_add(prefer_dark, GINT_TO_POINTER(dark));
}

static void picture_received(GtkClipboard *clipboard, GdkPixbuf *picture, gpointer answers) {
	gchar *png = NULL;
	gsize size = 0;
	if (picture != NULL) {
		gdk_pixbuf_save_to_buffer(picture, &png, &size, "png", NULL, NULL);
	}
	g_async_queue_push(answers, g_bytes_new_take(png, size));
}

// A PNG file is passed on as it is. Only another format is decoded.
static void png_received(GtkClipboard *clipboard, GtkSelectionData *data, gpointer answers) {
	gint size = gtk_selection_data_get_length(data);
	g_async_queue_push(answers, g_bytes_new(gtk_selection_data_get_data(data), MAX(size, 0)));
}

// Some owners answer a request for any format with their text, so only one that is on offer is asked for.
static void formats_received(GtkClipboard *clipboard, GdkAtom *formats, gint count, gpointer answers) {
	GdkAtom png = gdk_atom_intern_static_string("image/png");
	for (int i = 0; i < count; i++) {
		if (formats[i] == png) {
			gtk_clipboard_request_contents(clipboard, png, png_received, answers);
			return;
		}
	}
	if (count > 0 && gtk_targets_include_image(formats, count, FALSE)) {
		gtk_clipboard_request_image(clipboard, picture_received, answers);
	} else {
		picture_received(clipboard, NULL, answers);
	}
}

static gboolean request_picture(gpointer answers) {
	gtk_clipboard_request_targets(gtk_clipboard_get(GDK_SELECTION_CLIPBOARD), formats_received, answers);
	return G_SOURCE_REMOVE;
}

void *heed_clipboard_picture(size_t *size) {
	GAsyncQueue *answers = g_async_queue_new();
	g_idle_add_full(G_PRIORITY_DEFAULT, request_picture, answers, NULL);
	GBytes *png = g_async_queue_pop(answers);
	g_async_queue_unref(answers);
	return g_bytes_unref_to_data(png, size);
}
